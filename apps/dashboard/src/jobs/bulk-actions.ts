import type { BulkResult, JobState } from "@evenkeel/core";
import { escapeInvisible } from "@evenkeel/core/internal";
import type { Action, Outcome } from "../actions/action.js";
import { change, request } from "../api/request.js";
import { counted, number } from "../parts/format.js";
import { type Params, queryOf } from "../shell/route.js";

const kinds = {
  retry: { verb: "Retry", words: "failed or cancelled", states: ["failed", "cancelled"], run: retryAll },
  cancel: {
    verb: "Cancel",
    words: "unfinished",
    states: ["scheduled", "ready", "blocked", "running"],
    run: cancelAll,
  },
} as const;

// A change of a million jobs takes minutes, and its dialog can be closed meanwhile.
const timeoutMs = 3_600_000;

/** Acts on every job that the filter matches, on all pages, after a dry run. */
export function bulkAction(action: keyof typeof kinds, { state, ...rest }: Params): Action | null {
  const { verb, words, run } = kinds[action];
  const states = kinds[action].states.filter((each) => !state || state.split(",").includes(each));
  if (states.length === 0) return null;
  const filter = Object.fromEntries(Object.entries(rest).filter(([, value]) => value));
  const given = Object.entries({ ...filter, ...(state && { state }) });
  const scope =
    given.length === 0
      ? "in every tenant and queue"
      : `with ${given.map(([name, value]) => `${name} “${escapeInvisible(`${value}`)}”`).join(", ")}`;

  return {
    label: `${verb} matching…`,
    needs: "client",
    question: {
      title: `${verb} matching jobs?`,
      isHarmful: action === "cancel",
      async terms(signal) {
        const body = { filter: { ...filter, state: states }, dryRun: true };
        const { count } = await request<BulkResult>(`jobs/${action}`, {
          method: "POST",
          body,
          signal,
          timeoutMs,
        });
        if (count === 0) return { text: `There is no ${words} job ${scope}.` };
        return {
          text: `Found ${counted(count, `${words} job`)} ${scope}. Any that come to match before you confirm are included.`,
          button: `${verb} ${counted(count, "job")}`,
        };
      },
    },
    run: () => run(filter, states),
  };
}

async function changeAll(action: string, filter: Params, state: readonly JobState[]): Promise<number> {
  if (state.length === 0) return 0;
  return (
    await change<BulkResult>("POST", `jobs/${action}`, { body: { filter: { ...filter, state } }, timeoutMs })
  ).count;
}

/** Makes a change, and counts the matching jobs that were cancelled during it, which its answer does not tell. */
async function changeAndCheck(action: string, filter: Params, states: readonly JobState[]) {
  const { now } = await request<{ now: Date | null }>("me");
  const changed = await changeAll(action, filter, states);
  if (!now || changed === 0) return { changed };
  const finishedAfter = new Date(Date.parse(now) - 1).toISOString();
  const query = queryOf({ ...filter, state: "cancelled", finishedAfter });
  // The change has been made, so a failure of this count must not be told as its failure.
  const answer = await request<{ count: number }>(`jobs/count${query}`).catch(() => undefined);
  return { changed, cancelled: answer && Math.min(changed, answer.count) };
}

/** A waiting job is cancelled, but a running one is only asked to stop, as is one that starts in the meantime. */
async function cancelAll(filter: Params, states: readonly JobState[]): Promise<Outcome> {
  const waiting = states.filter((state) => state !== "running");
  const { changed, cancelled = changed } = await changeAndCheck("cancel", filter, waiting);
  const running = await changeAll("cancel", filter, waiting.length < states.length ? ["running"] : []);
  const asked = running + changed - cancelled;
  const done = `Cancelled ${counted(cancelled, "job")}.`;
  if (asked === 0) return done;
  const stopping = `Asked ${counted(asked, "running job")} to stop. One that ignores this may still succeed.`;
  return { tone: "busy", text: cancelled > 0 ? `${done} ${stopping}` : stopping };
}

/** A retry ends at once when a queueing twin waits. */
async function retryAll(filter: Params, states: readonly JobState[]): Promise<Outcome> {
  const { changed, cancelled } = await changeAndCheck("retry", filter, states);
  const done = `Retried ${counted(changed, "job")}.`;
  if (!cancelled) return done;
  const ended = `${number(cancelled)} ${cancelled === 1 ? "was" : "were"} cancelled at once`;
  return { tone: "warn", text: `${done} ${ended}, as happens when a job with the same queueing lock waits.` };
}
