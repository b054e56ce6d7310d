import type { JobType, UsagePage } from "@evenkeel/core";
import type { RecentFailures } from "@evenkeel/core/internal";
import type { Json } from "../api/request.js";
import { type Reading, useRead } from "../api/use-read.js";
import { number, percent } from "../parts/format.js";
import type { Column } from "../parts/table.js";
import { Clipped, Count, Link, NameLink, None, Span, Time } from "../parts/values.js";

export interface TypeRow extends JobType {
  attempts: number;
  failedAttempts: number;
  slotMs: number;
  failure?: Json<RecentFailures>["types"][number];
  /** There were more failures than the server counts. */
  isPartial: boolean;
}

/** Job types with their last hour, those that fail most first. */
export function useJobTypeRows() {
  const types = useRead<{ jobTypes: JobType[] }>("job-types", { everyMs: 5_000 });
  const failures = useRead<RecentFailures>("overview/failures", { everyMs: 5_000 });
  const usage = useRead<UsagePage>("usage?by=name", { everyMs: 5_000, lastMs: 3_600_000 });
  const parts = [types, failures, usage];

  const byName = new Map<string, TypeRow>();
  const isPartial = failures.data?.isPartial ?? false;
  function add(name: string, facts: Partial<TypeRow>) {
    const blank = { name, paused: false, running: 0, attempts: 0, failedAttempts: 0, slotMs: 0, isPartial };
    byName.set(name, { ...blank, ...byName.get(name), ...facts });
  }
  for (const type of types.data?.jobTypes ?? []) add(type.name, type);
  for (const failure of failures.data?.types ?? []) add(failure.name, { failure });
  for (const { name = "", attempts, failed, slotMs } of usage.data?.rows ?? [])
    add(name, { attempts, failedAttempts: failed, slotMs });

  const error = parts.find((part) => part.error)?.error;
  const isSettled = types.data && parts.every((part) => part.data || part.error);
  const rows: Reading<TypeRow[]> = {
    key: "job types",
    data: isSettled ? [...byName.values()].sort((a, b) => b.failedAttempts - a.failedAttempts) : undefined,
    error,
    isStale: parts.some((part) => part.isStale),
  };
  return { types, failures, rows };
}

const failedAttempts = ({ attempts, failedAttempts }: TypeRow) =>
  failedAttempts > 0 ? (
    <>
      {number(failedAttempts)} <span class="muted">({percent(failedAttempts / attempts)})</span>
    </>
  ) : (
    <span class="muted">0</span>
  );

const failedForGood = ({ name, failure, isPartial }: TypeRow) => (
  <>
    <Count of={failure?.failed ?? 0} jobs={{ name, state: "failed" }} />
    {isPartial && "+"}
  </>
);

const lastFailed = ({ failure }: TypeRow) =>
  failure ? (
    <Link to="job" params={{ id: failure.lastJobId }}>
      <Time at={failure.lastAt} />
    </Link>
  ) : (
    <None />
  );

export const typeColumns: Column<TypeRow>[] = [
  ["Job type", ({ name }) => <NameLink of={name} to="jobs" params={{ name }} />],
  ["Attempts", ({ attempts }) => number(attempts), "end"],
  ["Failed attempts", failedAttempts, "end"],
  ["Failed for good", failedForGood, "end"],
  ["Last cause", ({ failure }) => <Clipped text={failure?.lastCause} />, "wide"],
  ["Last failed", lastFailed, "end"],
  ["Mean time", ({ attempts, slotMs }) => <Span ms={attempts > 0 ? slotMs / attempts : null} />, "end"],
];
