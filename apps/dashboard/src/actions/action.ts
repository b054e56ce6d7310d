import { useRef, useState } from "preact/hooks";
import { asRequestError, type RequestError } from "../api/request.js";
import type { Tone } from "../parts/tone.js";
import type { Role } from "../shell/access.js";
import { announce } from "./toast.js";

/** Anything that a person can have done: by a button, after a question, or by saving a form. */
export interface Action {
  label: string;
  /** What it acts on, for a button that is one of many alike. */
  subject?: string;
  needs: Role;
  question?: Question;
  /** Resolves to what really happened. */
  run(): Promise<Outcome>;
}

/** Text alone means that it went as asked. */
export type Outcome = string | { tone: Tone; text: string };

export interface Question {
  title: string;
  /** The terms, or a dry run that finds them. */
  terms: Terms | ((signal: AbortSignal) => Promise<Terms>);
  isHarmful?: boolean;
}

export interface Terms {
  text: string;
  /** Absent when there is nothing to do. */
  button?: string;
}

/**
 * Runs one action at a time, and tells how it ended. A failure goes to `explain`, and is announced if that returns
 * false, say because the form or the dialog that would have shown it is gone.
 */
export function usePerformer(explain: (error: RequestError) => boolean = () => false) {
  const [isBusy, setBusy] = useState(false);
  const running = useRef(false);
  async function perform(run: Action["run"]): Promise<boolean> {
    if (running.current) return false;
    running.current = true;
    setBusy(true);
    try {
      announce(await run());
      return true;
    } catch (cause) {
      const error = asRequestError(cause);
      if (!explain(error)) announce({ tone: "bad", text: error.message });
      return false;
    } finally {
      running.current = false;
      setBusy(false);
    }
  }
  return { isBusy, perform };
}
