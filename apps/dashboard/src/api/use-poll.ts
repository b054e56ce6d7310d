import { useEffect, useState } from "preact/hooks";
import { useWatched, watched } from "../shell/watched.js";
import { changes, type Json, messageOf, read } from "./request.js";

export interface Polled<T> {
  /** The last good answer, which stays through an outage. */
  data?: T;
  error?: string;
  retry(): void;
}

const isVisible = watched(!document.hidden);
document.addEventListener("visibilitychange", () => isVisible.set(!document.hidden));

/** Reads a path again and again, one request at a time, and never in a hidden tab. */
export function usePoll<T>(path: string, intervalMs = 3_000): Polled<Json<T>> {
  const [state, setState] = useState<{ path: string; data?: Json<T>; error?: string }>({ path });
  const [retries, setRetries] = useState(0);
  const visible = useWatched(isVisible);
  const changeCount = useWatched(changes);

  useEffect(() => {
    if (!visible) return;
    const stopping = new AbortController();
    let timer: number | undefined;
    async function poll() {
      const startedAt = performance.now();
      const answer = await read<T>(path, stopping.signal).then(
        (data) => ({ data, error: undefined }),
        (error) => ({ error: messageOf(error) }),
      );
      if (stopping.signal.aborted) return;
      setState((last) => ({ ...(last.path === path && last), ...answer, path }));
      // A slow answer means a costly query or a busy database, so it earns a longer rest.
      const restMs = Math.min(4 * (performance.now() - startedAt), 60_000);
      timer = window.setTimeout(poll, Math.max(intervalMs, restMs));
    }
    poll();
    return () => {
      stopping.abort();
      clearTimeout(timer);
    };
  }, [path, intervalMs, visible, changeCount, retries]);

  return { ...(state.path === path && state), retry: () => setRetries(retries + 1) };
}
