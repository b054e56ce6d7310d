import http from "node:http";
import https from "node:https";
import { EvenkeelError } from "@evenkeel/core";
import { formatDuration, messageOf } from "@evenkeel/core/kit";

type Post = (body: string, headers: Record<string, string>, signal: AbortSignal) => Promise<void>;

/** Posts JSON over kept connections, and resolves on a 2xx. Errors name the host alone: a path may hold a token. */
export function createPoster(url: URL, timeoutMs: number): Post {
  const { Agent, request } = url.protocol === "https:" ? https : http;
  // Idle sockets keep no process alive, and close before most servers would close them.
  const agent = new Agent({ keepAlive: true, timeout: 4_000 });
  const failure = (what: string) => new EvenkeelError("unavailable", `The webhook at ${url.host} ${what}.`);

  return (body, headers, signal) =>
    new Promise((resolve, reject) => {
      let status = 0;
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
        // The body is read only to free the connection, and the timer cuts one that never ends.
        response.resume();
      });
      sent.on("error", (error) => {
        problem = `failed: ${messageOf(error)}`;
      });
      sent.on("close", () => {
        clearTimeout(timer);
        if (status >= 200 && status < 300) return resolve();
        const redirect = status >= 300 && status < 400 ? ", and redirects are not followed" : "";
        reject(failure(status === 0 ? problem : `answered ${status}${redirect}`));
      });
      sent.end(body);
    });
}
