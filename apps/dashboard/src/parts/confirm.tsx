import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../api/request.js";
import { useWatched, watched } from "../shell/watched.js";
import { announce } from "./toast.js";

interface Question {
  title: string;
  /** The terms, or a dry run that finds them. */
  terms: Terms | ((signal: AbortSignal) => Promise<Terms>);
  isHarmful?: boolean;
  /** Resolves to what to announce. */
  act(): Promise<string>;
}

interface Terms {
  text: string;
  /** Absent when there is nothing to do. */
  button?: string;
}

const asked = watched<Question | null>(null);

export const ask: (question: Question) => void = asked.set;

export function Confirmation() {
  const question = useWatched(asked);
  return question && <Dialog {...question} />;
}

function Dialog({ title, terms: given, isHarmful, act }: Question) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [terms, setTerms] = useState(typeof given === "function" ? undefined : given);
  const [error, setError] = useState("");
  const [isBusy, setBusy] = useState(false);
  const fail = (cause: unknown) => setError(messageOf(cause));

  useLayoutEffect(() => {
    dialog.current?.showModal();
    const closing = new AbortController();
    if (typeof given === "function") given(closing.signal).then(setTerms, fail);
    return () => closing.abort();
  }, [given]);

  async function confirm() {
    setBusy(true);
    setError("");
    await act().then((text) => {
      announce(text);
      dialog.current?.close();
    }, fail);
    setBusy(false);
  }

  return (
    <dialog
      ref={dialog}
      aria-labelledby="question"
      onClose={() => asked.set(null)}
      // Closing would look like a cancel, and the change goes on.
      onCancel={(event) => isBusy && event.preventDefault()}
    >
      <h2 id="question">{title}</h2>
      <p aria-live="polite">{terms?.text ?? (error ? "" : "Counting…")}</p>
      {error && (
        <p role="alert" class="notice bad">
          {error}
        </p>
      )}
      <div class="actions">
        <button type="button" disabled={isBusy} onClick={() => dialog.current?.close()}>
          Go back
        </button>
        {terms?.button && (
          <button type="button" class={isHarmful ? "harmful" : "primary"} disabled={isBusy} onClick={confirm}>
            {isBusy ? "Working…" : terms.button}
          </button>
        )}
      </div>
    </dialog>
  );
}
