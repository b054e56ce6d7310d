import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { asRequestError, needsToken } from "../api/request.js";
import { route } from "../shell/route.js";
import { useWatched, watched } from "../shell/watched.js";
import { type Action, type Question, usePerformer } from "./action.js";
import { ignoreSecondPress } from "./double-press.js";
import { announce } from "./toast.js";

type Asked = Question & Pick<Action, "run">;

const asked = watched<(Asked & { id: number }) | null>(null);
let questions = 0;

export function ask(question: Asked): void {
  asked.set({ ...question, id: ++questions });
}

// A question belongs to the page on which it was asked.
route.watch(() => asked.set(null));
needsToken.watch(() => asked.set(null));

export function Confirmation() {
  const question = useWatched(asked);
  return question && <Dialog key={question.id} {...question} />;
}

function Dialog({ id, title, terms: given, isHarmful, run }: Asked & { id: number }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [terms, setTerms] = useState(typeof given === "function" ? undefined : given);
  const [error, setError] = useState("");
  const isOpen = () => asked.get()?.id === id;
  const { isBusy, perform } = usePerformer(({ message }) => {
    setError(message);
    return isOpen();
  });

  useLayoutEffect(() => {
    dialog.current?.showModal();
    const closing = new AbortController();
    if (typeof given === "function")
      given(closing.signal).then(setTerms, (cause) => setError(asRequestError(cause).message));
    return () => closing.abort();
  }, [given]);

  async function confirm(event: MouseEvent) {
    ignoreSecondPress(event);
    setError("");
    if (await perform(run)) dialog.current?.close();
  }
  function leave() {
    if (isBusy) announce({ tone: "busy", text: "The request has been sent. Its outcome will show here." });
  }

  return (
    <dialog
      ref={dialog}
      aria-labelledby="question"
      onClose={() => isOpen() && asked.set(null)}
      onCancel={leave}
    >
      <h2 id="question">{title}</h2>
      <p aria-live="polite">{terms?.text ?? (error ? "" : "Counting…")}</p>
      {error && (
        <p role="alert" class="notice bad">
          {error}
        </p>
      )}
      <div class="actions">
        <button
          type="button"
          onClick={(event) => {
            ignoreSecondPress(event);
            leave();
            dialog.current?.close();
          }}
        >
          {isBusy ? "Close" : "Go back"}
        </button>
        {terms?.button && (
          <button
            type="button"
            class={isHarmful ? "harmful" : "primary"}
            aria-busy={isBusy}
            onClick={confirm}
          >
            {isBusy ? "Working…" : terms.button}
          </button>
        )}
      </div>
    </dialog>
  );
}
