import { show } from "../../checks/values.js";
import type { AttemptEnd } from "../../jobs/event.js";
import type { Wait } from "../../jobs/steps.js";
import { isOfDeletedTenant } from "../ledger/deleted-tenants.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Job } from "../ledger/records.js";
import type { Cause } from "../lifecycle/cause.js";
import { move } from "../lifecycle/move.js";
import { wait } from "../lifecycle/waiting.js";
import { firstPlace, isInStepWait, stepWaitKey } from "./places.js";

/** Ends a running job's attempt with a wait. It is `scheduled` when a time will end that, and otherwise `blocked`. */
export function beginWait(ledger: Ledger, job: Job, waits: readonly Wait[], ended: AttemptEnd): void {
  job.hasWaited = true;
  job.enqueueSeq = firstPlace(job);
  const untilMs = waits.reduce((first, each) => Math.min(first, each.untilMs ?? Infinity), Infinity);
  if (untilMs <= ledger.nowMs || isOfDeletedTenant(job)) {
    wait(ledger, job, ledger.nowMs, { ended, keepsPlace: true });
    return;
  }
  const cause = causeOf(waits);
  if (untilMs < Infinity) job.runAtMs = cause.untilMs = untilMs;
  move(ledger, job, untilMs < Infinity ? "scheduled" : "blocked", { cause, waitKey: stepWaitKey, ended });
  const stored = merged(waits);
  ledger.trees.waits.set(job, stored);
  if (stored.some(({ kind }) => kind === "spawn")) ledger.crowded.add(job.share.account.id);
}

/** Lets a job that waits in a step compete for a slot again. */
export function endWait(ledger: Ledger, job: Job): boolean {
  if (!isInStepWait(job)) return false;
  wait(ledger, job, ledger.nowMs, { keepsPlace: true });
  return true;
}

/** One wait for each group and each notification's name, and one for the least room that would let a spawn go on. */
function merged(waits: readonly Wait[]): Wait[] {
  const byKey = new Map<string, Wait>();
  for (const each of waits) {
    if (each.kind === "sleep") continue;
    const key = each.kind === "spawn" ? each.kind : `${each.kind} ${each.name}`;
    const other = byKey.get(key);
    if (!other || each.failFast || (each.count ?? 0) < (other.count ?? 0)) byKey.set(key, each);
  }
  return [...byKey.values()];
}

/** In the order in which a status names them. */
const reasons = {
  spawn: ["waiting_for_room", "room under its tenant's maxBacklog, to spawn"],
  join: ["waiting_for_children", "the children in"],
  waitFor: ["waiting_for_notification", "the notification"],
  sleep: ["sleeping", "the end of the sleep"],
} as const;

const waitsNamed = 3;

function causeOf(waits: readonly Wait[]): Cause {
  const kinds = Object.keys(reasons);
  const sorted = waits.toSorted((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind));
  const named = sorted.slice(0, waitsNamed).map(({ kind, name }) => `${reasons[kind][1]} ${show(name)}`);
  if (waits.length > waitsNamed) named.push(`any of ${waits.length - waitsNamed} more`);
  const [first] = sorted;
  return {
    code: reasons[first?.kind ?? "sleep"][0],
    message: `It waits for ${named.join(", or for ")}.`,
    key: first?.name,
  };
}
