import { showName } from "@evenkeel/core/internal";
import { duration, number, percent } from "../parts/format.js";
import { Empty } from "../parts/page.js";
import { Table } from "../parts/table.js";
import { Badge, Count, None, TenantLink } from "../parts/values.js";
import { link } from "../shell/route.js";
import { type History, ranked } from "./history.js";
import type { MeasuredShare, Measurement } from "./measure.js";
import { colourOf } from "./share-chart.js";
import { judgeShare } from "./verdict.js";

export const listedTenants = 50;

interface ShareTableProps extends Pick<History, "charted"> {
  queue: string;
  latest: Measurement;
  /** When it is not, a tenant that has left the list may have been crowded out of it, and is not known to be idle. */
  isEveryoneListed: boolean;
}

export function ShareTable({ queue, latest, charted, isEveryoneListed }: ShareTableProps) {
  const rows = ranked(latest)
    .filter(({ ready, running }) => isEveryoneListed || ready + running > 0)
    .slice(0, listedTenants);
  const scale = Math.max(0.01, ...rows.flatMap(({ actual, entitled }) => [actual ?? 0, entitled])) * 1.05;
  const colour = ({ tenant }: MeasuredShare) => colourOf(charted.indexOf(tenant));
  const jobs = ({ tenant }: MeasuredShare, state: string) => link("jobs", { tenant, queue, state });

  const tenant = (share: MeasuredShare) => (
    <span class="inline">
      <i class="swatch" style={colour(share)} />
      <TenantLink id={share.tenant} />
    </span>
  );
  const bar = (share: MeasuredShare) => (
    <div class="bar" style={colour(share)} aria-hidden="true">
      <span style={{ width: `${((share.actual ?? 0) / scale) * 100}%` }} />
      <i style={{ left: `${(share.entitled / scale) * 100}%` }} />
    </div>
  );
  const status = (share: MeasuredShare) => {
    const { tone, text, why } = judgeShare(share, latest.spanMs);
    return (
      <span title={why}>
        <Badge tone={tone}>{text}</Badge>
      </span>
    );
  };

  return (
    <Table
      label="Shares"
      rows={rows}
      keyOf={(share) => share.tenant}
      empty={
        <Empty title="No tenant is active">Tenants appear here while they have jobs ready or running.</Empty>
      }
      columns={[
        ["Tenant", tenant],
        ["Status", status],
        ["Gets", ({ actual }) => (actual === null ? <None /> : <strong>{percent(actual)}</strong>), "end"],
        ["Entitled", ({ entitled }) => percent(entitled), "end"],
        ["Share and entitlement", bar, "wide"],
        ["Tier", ({ tier }) => <span class="name muted">{showName(tier)}</span>],
        ["Weight", ({ weight }) => number(weight), "end"],
        ["Running", (share) => <Count of={share.running} href={jobs(share, "running")} />, "end"],
        [
          "Backlog",
          (share) => <Count of={share.backlog} href={jobs(share, "scheduled,ready,blocked")} />,
          "end",
        ],
        ["Wait", ({ waitMs }) => duration(waitMs), "end"],
      ]}
    />
  );
}
