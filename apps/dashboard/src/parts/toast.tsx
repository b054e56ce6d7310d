import { useEffect } from "preact/hooks";
import { messageOf } from "../api/request.js";
import { useWatched, watched } from "../shell/watched.js";

const shown = watched<{ text: string; isError: boolean } | null>(null);

export function Toast() {
  const toast = useWatched(shown);
  useEffect(() => {
    // An error stays until it is dismissed.
    if (!toast || toast.isError) return;
    const timer = setTimeout(() => shown.set(null), 6_000);
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <div aria-live="polite">
      {toast && (
        <div class={`toast notice ${toast.isError ? "bad" : "good"}`}>
          <span>{toast.text}</span>
          <button type="button" class="quiet" onClick={() => shown.set(null)}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}

export function announce(text: string): void {
  shown.set({ text, isError: false });
}

/** Says how a change went. */
export function report(change: Promise<unknown>, done: string): void {
  change.then(
    () => announce(done),
    (error) => shown.set({ text: messageOf(error), isError: true }),
  );
}
