import { useEffect, useState } from "preact/hooks";
import { useWatched } from "../shell/watched.js";
import { isVisible, outage, serverNow } from "./connection.js";
import { asRequestError, changes, type Json, RequestError, request } from "./request.js";

export interface Reading<T> {
  /** What is being read. */
  key: string;
  /** The last good answer, which stays through an outage. */
  data?: T;
  error?: RequestError;
  /** `data` may be out of date, so nothing in it may be called healthy. */
  isStale: boolean;
}

interface Polling {
  everyMs?: number;
  /** Adds `from`, this long before each request. The path must have a query. */
  lastMs?: number;
}

const slowMs = 4_000;
const slow = new RequestError("no_answer", "The server is slow to answer.");

/** Reads a path again and again, one request at a time, and never in a hidden tab. A null path reads nothing. */
export function useRead<T>(path: string | null, { everyMs = 3_000, lastMs }: Polling = {}): Reading<Json<T>> {
  const key = `${path} ${lastMs}`;
  const [state, setState] = useState<Omit<Reading<Json<T>>, "isStale">>({ key });
  const visible = useWatched(isVisible);
  const changeCount = useWatched(changes);
  const isDown = useWatched(outage) !== null;

  useEffect(() => {
    if (!visible || path === null) return;
    const stopping = new AbortController();
    let timer: number | undefined;
    const show = (news: Partial<typeof state>) =>
      setState((last) => ({ ...(last.key === key && last), ...news, key }));
    async function poll() {
      const startedAt = performance.now();
      const from = lastMs === undefined ? "" : `&from=${new Date(serverNow() - lastMs).toISOString()}`;
      timer = window.setTimeout(() => show({ error: slow }), slowMs);
      const answer = await request<T>(path + from, { signal: stopping.signal }).then(
        (data) => ({ data, error: undefined }),
        (cause) => ({ error: asRequestError(cause) }),
      );
      if (stopping.signal.aborted) return;
      clearTimeout(timer);
      // What no longer exists is not merely out of date.
      show(answer.error?.code === "not_found" ? { ...answer, data: undefined } : answer);
      // A slow answer means a costly query or a busy database, so it earns a longer rest.
      const restMs = Math.max(everyMs, Math.min(4 * (performance.now() - startedAt), 10_000));
      timer = window.setTimeout(poll, answer.error ? 3_000 : restMs);
    }
    poll();
    return () => {
      stopping.abort();
      clearTimeout(timer);
    };
  }, [key, everyMs, visible, changeCount]);

  const { data, error } = state.key === key ? state : { data: undefined, error: undefined };
  return { key, data, error, isStale: isDown || error !== undefined };
}
