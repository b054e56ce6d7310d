import { showName } from "@evenkeel/core/internal";
import { allows } from "../shell/access.js";
import { type Action, usePerformer } from "./action.js";
import { ask } from "./confirmation.js";
import { ignoreSecondPress } from "./double-press.js";

/** Shows nothing to a role that may not use it. */
export function ActionButton({ action }: { action: Action | null }) {
  const { isBusy, perform } = usePerformer();
  if (!action || !allows(action.needs)) return null;
  const { label, subject, question, run } = action;
  function press(event: MouseEvent) {
    ignoreSecondPress(event);
    if (isBusy) return;
    if (question) ask({ ...question, run });
    else perform(run);
  }
  // Not `disabled`, which would drop the keyboard's focus.
  return (
    <button type="button" aria-label={subject && `${label} ${subject}`} aria-busy={isBusy} onClick={press}>
      {label}
    </button>
  );
}

/** Pause, after a question, or resume. */
export function pauseAction(
  name: string,
  paused: boolean,
  send: (verb: "pause" | "resume") => Promise<unknown>,
): Action {
  const subject = showName(name);
  const both = { subject, needs: "admin" } as const;
  if (paused)
    return { ...both, label: "Resume", run: () => send("resume").then(() => `Resumed ${subject}.`) };
  return {
    ...both,
    label: "Pause",
    question: {
      title: `Pause ${subject}?`,
      terms: {
        text: "Running jobs finish and submits are accepted, but none of its jobs start.",
        button: "Pause",
      },
    },
    run: () => send("pause").then(() => `Paused ${subject}.`),
  };
}
