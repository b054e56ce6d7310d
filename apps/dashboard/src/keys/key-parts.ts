import type { KeyStatus } from "@evenkeel/core";
import type { Action } from "../actions/action.js";
import { pauseAction } from "../actions/action-button.js";
import { change, type Json, path } from "../api/request.js";
import { clockTime, exactDuration, number } from "../parts/format.js";
import type { Verdict } from "../parts/tone.js";
import { queryOf } from "../shell/route.js";

export type Key = Json<KeyStatus>;

export const kindWords = { rate: "Rate limit", concurrency: "Concurrency", lock: "Lock" };

export function addressOf(
  { key, kind, tenant }: { key: string; kind?: string; tenant?: string | null },
  verb?: string,
): string {
  return path`keys/${key}` + (verb ? `/${verb}` : "") + queryOf({ kind, tenant: tenant ?? undefined });
}

/** A client may pause the keys that it can see. */
export function pauseKey(key: Key): Action {
  return {
    ...pauseAction(key.key, key.paused, (verb) => change("POST", addressOf(key, verb))),
    needs: "client",
  };
}

export function limitOf({ limit, per, overridden }: Key): string {
  if (limit === null) return "–";
  return `${number(limit)}${per === null ? "" : ` in ${exactDuration(per)}`}${overridden ? " (override)" : ""}`;
}

export function judgeKey({ paused, throttledUntil, used, limit, waiting }: Key): Verdict {
  if (paused) return { tone: "warn", text: "Paused", why: "None of its jobs start until it is resumed." };
  if (throttledUntil)
    return {
      tone: "warn",
      text: "Throttled",
      why: `A job has closed it until ${clockTime(throttledUntil)}.`,
    };
  if (limit !== null && used >= limit)
    return { tone: "busy", text: "Full", why: "Its jobs wait until it has room." };
  if (waiting > 0)
    return { tone: "busy", text: "Jobs wait", why: "They need more room than it has, or a free slot." };
  return { tone: "good", text: "Has room", why: "No job waits for it." };
}
