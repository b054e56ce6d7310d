import type { HistoryPoint, HistoryQuery, Service, UsageQuery, UsageRow } from "@evenkeel/core";
import { checkHistoryQuery, checkUsageQuery } from "@evenkeel/core/internal";
import type * as wire from "../generated/evenkeel/v1/client.js";
import type { Connection } from "./connection.js";
import { dateAt, present, required, unlessEmpty } from "./fields.js";

/** A sum over years of many tenants takes longer than a usual call may. */
const slowRead = { extraMs: 60_000 };

const textOf = (ms: number | undefined) => dateAt(ms)?.toISOString();

export function remoteUsage(call: Connection["call"]): Pick<Service, "usage" | "history"> {
  return {
    async usage(query) {
      const { fromMs, toMs, fields, period, tenants = [], zone, ...rest } = checkUsageQuery(query);
      const by = period ? [...fields, period] : fields;
      const request = {
        ...rest,
        from: textOf(fromMs),
        to: textOf(toMs),
        by,
        tenants,
        timeZone: query?.timeZone,
      };
      const { rows, next = null } = await call("getUsage", request, "read", slowRead);
      return { rows: rows.map(present) as UsageRow[], next };
    },
    async history(query) {
      const { fromMs, toMs, tenants = [], ...rest } = checkHistoryQuery(query);
      const request = { ...rest, from: textOf(fromMs), to: textOf(toMs), tenants };
      const { from, to, stepMs, points, totals } = await call("getHistory", request, "read", slowRead);
      const range = { from: required(from, "from"), to: required(to, "to"), stepMs };
      return { ...range, points: points.map(decodePoint), totals: totals.map(decodePoint) };
    },
  };
}

export const usageAnswers = {
  async getUsage(service: Service, { tenants, ...query }: wire.GetUsageRequest): Promise<wire.UsagePage> {
    const { rows, next } = await service.usage({ ...query, tenant: unlessEmpty(tenants) } as UsageQuery);
    return { rows, next: next ?? undefined };
  },
  async getHistory(
    service: Service,
    { tenants, stepMs, ...query }: wire.GetHistoryRequest,
  ): Promise<wire.History> {
    const history = await service.history({
      ...query,
      step: stepMs,
      tenant: unlessEmpty(tenants),
    } as HistoryQuery);
    return { ...history, points: history.points.map(encodePoint), totals: history.totals.map(encodePoint) };
  },
};

function encodePoint({ waitP50Ms, waitP95Ms, heldBy, ...point }: HistoryPoint): wire.HistoryPoint {
  return {
    ...point,
    waitP50Ms: waitP50Ms ?? undefined,
    waitP95Ms: waitP95Ms ?? undefined,
    heldBy: heldBy ?? undefined,
  };
}

function decodePoint({ waitP50Ms, waitP95Ms, heldBy, ...point }: wire.HistoryPoint): HistoryPoint {
  const nullable = { waitP50Ms: waitP50Ms ?? null, waitP95Ms: waitP95Ms ?? null, heldBy: heldBy ?? null };
  return { ...present(point), ...nullable } as HistoryPoint;
}
