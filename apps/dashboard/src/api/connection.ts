import { watched } from "../shell/watched.js";
import { asRequestError, needsToken, readAgain, request, token } from "./request.js";

export interface Caller {
  role: "admin" | "client";
  tenants: string[] | null;
}

/** Null until the server has said who is asking. */
export const caller = watched<Caller | null>(null);
/** Why nothing on the page can be trusted at the moment. */
export const outage = watched<string | null>(null);
export const isVisible = watched(!document.hidden);
document.addEventListener("visibilitychange", () => isVisible.set(!document.hidden));

let clockOffsetMs = Date.now() - performance.now();

/** The server's time. The browser's clock may be anything. */
export function serverNow(): number {
  return clockOffsetMs + performance.now();
}

// Together these tell of a hang within five seconds, however rarely a view reads its own data.
const pulseMs = 2_000;
const patienceMs = 2_500;

let stop = () => {};

/** Asks the server who the caller is and what time it is, for as long as the tab is in view. */
function restart(): void {
  stop();
  if (!isVisible.get() || needsToken.get()) return;
  const stopping = new AbortController();
  let timer = window.setTimeout(() => outage.set("The server is not answering."), patienceMs);
  stop = () => {
    stopping.abort();
    clearTimeout(timer);
  };
  pulse(stopping.signal).then((trouble) => {
    if (stopping.signal.aborted) return;
    clearTimeout(timer);
    if (outage.get() && !trouble) readAgain();
    outage.set(trouble);
    timer = window.setTimeout(restart, trouble ? pulseMs / 2 : pulseMs);
  });
}

async function pulse(signal: AbortSignal): Promise<string | null> {
  try {
    const { now, ...who } = await request<Caller & { now: Date | null }>("me", { signal, timeoutMs: 5_000 });
    if (now) clockOffsetMs = Date.parse(now) - performance.now();
    if (JSON.stringify(who) !== JSON.stringify(caller.get())) caller.set(who);
    return now ? null : "The server's database is not answering.";
  } catch (cause) {
    const { code, message } = asRequestError(cause);
    // That is a worker's token. With no token, it is the page's address that is refused.
    if (code === "forbidden" && token.get()) needsToken.set(true);
    return code === "no_answer" ? "The server is not answering." : message;
  }
}

isVisible.watch(restart);
needsToken.watch((isLocked) => {
  if (isLocked) caller.set(null);
  outage.set(null);
  restart();
});
restart();
