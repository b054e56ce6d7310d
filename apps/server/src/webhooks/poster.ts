import http from "node:http";
import https from "node:https";
import { EvenkeelError } from "@evenkeel/core";
import { formatDuration, messageOf, rest } from "@evenkeel/core/kit";
import { retryAfterMs } from "./retry-after.js";

interface Poster {
  /** Resolves on a 2xx. */
  post(body: string, headers: Record<string, string>, signal: AbortSignal): Promise<void>;
  /** Waits out the longest pause that a refusal has asked for with `Retry-After`. */
  ready(signal: AbortSignal): Promise<void>;
}

/** Posts JSON over kept connections. Errors name the host alone: a path may hold a token. */
export function createPoster(url: URL, timeoutMs: number): Poster {
  const { Agent, request } = url.protocol === "https:" ? https : http;
  // Idle sockets keep no process alive, and close before most servers would close them.
  const agent = new Agent({ keepAlive: true, timeout: 4_000 });
  const failure = (what: string) => new EvenkeelError("unavailable", `The webhook at ${url.host} ${what}.`);
  let resumeAt = 0;

  async function ready(signal: AbortSignal): Promise<void> {
    while (performance.now() < resumeAt) {
      await rest(resumeAt - performance.now(), signal);
      signal.throwIfAborted();
    }
  }

  const post: Poster["post"] = (body, headers, signal) =>
    new Promise((resolve, reject) => {
      let status = 0;
      let pauseMs = 0;
      let problem = "closed the connection without an answer";
      const sent = request(url, {
        method: "POST",
        agent,
        signal,
        headers: { ...headers, "content-type": "application/json", "user-agent": "evenkeel" },
      });
      const timer = setTimeout(
        () => sent.destroy(new Error(`no answer in ${formatDuration(timeoutMs)}`)),
        timeoutMs,
      );
      sent.on("response", (response) => {
        status = response.statusCode ?? 0;
        pauseMs = retryAfterMs(response.headers);
        // The body is read only to free the connection, and the timer cuts one that never ends.
        response.resume();
      });
      sent.on("error", (error) => {
        problem = `failed: ${messageOf(error)}`;
      });
      sent.on("close", () => {
        clearTimeout(timer);
        if (status >= 200 && status < 300) return resolve();
        resumeAt = Math.max(resumeAt, performance.now() + pauseMs);
        const pause = pauseMs > 0 ? `, and asked for a pause of ${formatDuration(pauseMs)}` : "";
        const redirect = status >= 300 && status < 400 ? ", and redirects are not followed" : "";
        reject(failure(status === 0 ? problem : `answered ${status}${redirect}${pause}`));
      });
      sent.end(body);
    });

  return { post, ready };
}
