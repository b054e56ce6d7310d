import { type Duration, EvenkeelError, type JobEvent, type Sink } from "@evenkeel/core";
import { asConfig, checkInteger, checkName, checkOptions, parseDuration } from "@evenkeel/core/kit";
import { Webhook } from "standardwebhooks";
import { createPoster } from "./poster.js";

export interface WebhookOptions {
  /** Names the durable cursor. */
  name: string;
  url: string;
  /** `whsec_` and 24 to 64 random bytes in base64. */
  secret: string;
  /** Of one request. Default: 15 s. */
  timeout?: Duration;
  /** Above 1, each request carries a list of up to this many events. Default: 1. */
  batch?: number;
}

const parallelRequests = 8;

/** Posts events, signed to the Standard Webhooks spec. One job's events go in order. */
export function createWebhookSink(options: WebhookOptions): Sink {
  const { name, url, signer, timeoutMs, batch } = asConfig(() => readOptions(options));
  const { post, ready } = createPoster(url, timeoutMs);
  /** What the endpoint has accepted of the delivery in hand, which a retry leaves out. */
  const accepted = new Set<string>();

  function send(id: string, payload: object, signal: AbortSignal): Promise<void> {
    const body = JSON.stringify(payload);
    const now = new Date();
    const headers = {
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(now.getTime() / 1_000)),
      "webhook-signature": signer.sign(id, now, body),
    };
    return post(body, headers, signal);
  }

  async function sendEach(events: readonly JobEvent[], signal: AbortSignal): Promise<void> {
    const byJob = new Map<string, JobEvent[]>();
    for (const event of events) {
      if (!accepted.has(event.id)) byJob.set(event.jobId, [...(byJob.get(event.jobId) ?? []), event]);
    }
    const jobs = byJob.values();
    const errors: unknown[] = [];
    const sender = async () => {
      for (const ofJob of jobs) {
        for (const event of ofJob) {
          if (errors.length > 0) return;
          await send(idOf(event), { type: `job.${event.state}`, timestamp: event.at, data: event }, signal);
          accepted.add(event.id);
        }
      }
    };
    await Promise.all(
      Array.from({ length: parallelRequests }, () => sender().catch((error) => errors.push(error))),
    );
    if (errors.length > 0) throw errors[0];
    accepted.clear();
  }

  async function sendList(events: readonly JobEvent[], signal: AbortSignal): Promise<void> {
    const [first, last] = [events[0], events.at(-1)];
    if (!first || !last) return;
    await send(`${idOf(first)}_${last.id}`, { type: "job.batch", timestamp: last.at, data: events }, signal);
  }

  return {
    name,
    batchSize: batch > 1 ? batch : 200,
    async deliver(events: readonly JobEvent[], signal: AbortSignal) {
      // The refusal itself was reported at once. The wait comes before signing, as a signature holds its time.
      await ready(signal);
      await (batch > 1 ? sendList : sendEach)(events, signal);
    },
  };
}

/** The same on every retry and replica. The time keeps it unique when a new database counts from 1 again. */
function idOf(event: JobEvent): string {
  return `evt_${event.at.getTime().toString(36)}_${event.id}`;
}

function readOptions(options: WebhookOptions) {
  const given = checkOptions(options, "a webhook", ["name", "url", "secret", "timeout", "batch"]);
  return {
    name: checkName(given.name, "name"),
    url: readUrl(given.url),
    signer: readSecret(given.secret),
    timeoutMs: parseDuration(given.timeout ?? "15s", "timeout", { minMs: 1, maxMs: 600_000 }),
    batch: checkInteger(given.batch ?? 1, "batch", 1, 1_000),
  };
}

// Neither message shows its value: a URL often holds a token.
function readUrl(value: unknown): URL {
  const url = typeof value === "string" && URL.canParse(value) ? new URL(value) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new EvenkeelError("invalid_config", "A webhook's url must be an http:// or https:// URL.", {
    field: "url",
  });
}

function readSecret(value: unknown): Webhook {
  const text = typeof value === "string" ? value.trim().replace(/^whsec_/, "") : "";
  const key = Buffer.from(text, "base64");
  if (key.length >= 24 && key.toString("base64") === text) return new Webhook(text);
  throw new EvenkeelError(
    "invalid_config",
    `A webhook's secret must be "whsec_" and at least 24 bytes in base64. Make one with: echo "whsec_$(openssl rand -base64 32)"`,
    { field: "secret" },
  );
}
