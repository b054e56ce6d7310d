import { isFinal } from "@evenkeel/core/kit";
import { groupBy, type HistoryJob, type Indexed, type Violation } from "./records.js";

const groupOf = (jobId: string | null | undefined, name: string) => `group "${name}" of job ${jobId}`;
const ends = ["succeeded", "failed", "cancelled"] as const;

function tally(children: readonly HistoryJob[]): string {
  return ends.map((state) => children.filter((child) => child.state === state).length).join("/");
}

const show = (counts: Record<(typeof ends)[number], number>) => ends.map((state) => counts[state]).join("/");

const groupsIn = (jobs: readonly HistoryJob[]) =>
  groupBy(jobs, ({ parentId, child }) => child && groupOf(parentId, child.group));

/** Each child that a handler was told of exists once, under its parent's tenant, and no other does. */
export function* checkChildren({ jobs, jobsById, trees }: Indexed): Iterable<Violation> {
  if (!trees) return;
  const phantom = (message: string): Violation => ({ kind: "phantom_job", message });
  const groups = groupsIn(jobs);
  const spawnsIn = groupBy(trees.spawns, ({ jobId, name }) => groupOf(jobId, name));
  for (const [group, children] of groups) {
    const asked = new Set(spawnsIn.get(group)?.flatMap(({ keys }) => keys));
    for (const [key, twins] of groupBy(children, ({ child }) => child?.key)) {
      if (twins.length > 1) yield phantom(`The child "${key}" in ${group} exists ${twins.length} times.`);
      if (!asked.has(key)) yield phantom(`Nobody spawned the child "${key}" in ${group}.`);
    }
    for (const { id, tenant, parentId } of children) {
      if (tenant !== jobsById.get(parentId ?? "")?.tenant)
        yield phantom(`Job ${id} is not of its parent's tenant.`);
    }
  }
  for (const [group, spawns] of spawnsIn) {
    const stored = new Set(groups.get(group)?.map(({ child }) => child?.key));
    // A part commits whole, so one of its children vouches for the others as its answer does.
    const committed = spawns.filter(
      ({ confirmed, keys }) => confirmed || keys.some((key) => stored.has(key)),
    );
    for (const key of new Set(committed.flatMap(({ keys }) => keys))) {
      if (!stored.has(key))
        yield { kind: "lost_job", message: `The child "${key}" in ${group} was spawned, and is not stored.` };
    }
  }
}

/** Each child counts once: in its parent's status, and in a join, which waits for it and is answered once. */
export function* checkJoins({ jobs, events, eventsOf, trees }: Indexed): Iterable<Violation> {
  if (!trees) return;
  const miscount = (message: string): Violation => ({ kind: "miscount", message });
  const childrenOf = groupBy(jobs, (job) => job.parentId ?? undefined);
  for (const { id, children: counts } of jobs) {
    const children = childrenOf.get(id) ?? [];
    const said = counts ? `${show(counts)} of ${counts.total}` : "0/0/0 of 0";
    const real = `${tally(children)} of ${children.length}`;
    if (said !== real) yield miscount(`Job ${id} counts ${said} children, and has ${real}.`);
  }

  const groups = groupsIn(jobs);
  const places = new Map(events.map((event, index) => [event, index]));
  const placeOf = (event: Indexed["events"][number] | undefined) => (event && places.get(event)) ?? Infinity;
  const wasRetried = (id: string) =>
    eventsOf(id).some(({ state }, index, all) => isFinal(state) && all[index + 1]);
  for (const [group, joins] of groupBy(trees.joins, ({ jobId, name }) => groupOf(jobId, name))) {
    const children = groups.get(group) ?? [];
    for (const { jobId, attempt, counts, failFast } of joins) {
      // A manual retry reopens children, so an earlier answer then need not match how they ended.
      if (wasRetried(jobId) || children.some(({ id }) => wasRetried(id))) continue;
      const given = `The join of ${group} gave ${show(counts)}`;
      const [first] = joins;
      if (first && show(first.counts) !== show(counts))
        yield miscount(`${given}, and also ${show(first.counts)}.`);
      if (failFast && counts.failed + counts.cancelled > 0) continue;
      if (show(counts) !== tally(children))
        yield miscount(`${given}, and its children ended ${tally(children)}.`);
      const endOfAttempt = placeOf(eventsOf(jobId).find((event) => event.ended && event.attempt === attempt));
      const late = children.find(({ id }) => placeOf(eventsOf(id).at(-1)) > endOfAttempt);
      if (late) yield miscount(`${given} before job ${late.id} had ended.`);
    }
  }
}

/** No job still waits for what has happened. */
export function* checkWaits({ jobs, trees }: Indexed): Iterable<Violation> {
  if (!trees) return;
  const groups = groupsIn(jobs);
  const used = new Set(trees.receipts.map(({ token }) => token));
  for (const { id, state, reason } of jobs) {
    if (isFinal(state) || reason?.key === undefined) continue;
    const { code, key } = reason;
    const left = (what: string): Violation => ({
      kind: "left_waiting",
      message: `Job ${id} waits for ${what}.`,
    });
    if (
      code === "waiting_for_children" &&
      (groups.get(groupOf(id, key)) ?? []).every((job) => isFinal(job.state))
    )
      yield left(`the children in "${key}", which have all ended`);
    const isUnused = ({ jobId, name, outcome, token }: (typeof trees.notifications)[number]) =>
      jobId === id && name === key && outcome === "acknowledged" && !used.has(token);
    if (code === "waiting_for_notification" && trees.notifications.some(isUnused))
      yield left(`the notification "${key}", which has been sent`);
  }
}

/** Whether a job above this one was cancelled or failed, which cancels all below it. */
export function hasStoppedAncestor(job: HistoryJob, history: Indexed): boolean {
  const parent = history.jobsById.get(job.parentId ?? "");
  if (!parent) return false;
  const hasStopped = history
    .eventsOf(parent.id)
    .some(({ state }) => state === "failed" || state === "cancelled");
  return hasStopped || history.cancels.includes(parent.id) || hasStoppedAncestor(parent, history);
}
