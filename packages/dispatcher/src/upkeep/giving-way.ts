import type { GiveWayRequest, GiveWayStore, Offer } from "@evenkeel/core";
import type { Pass } from "@evenkeel/core/kit";
import type { Health } from "../rounds/health.js";
import type { Session } from "../sessions/session.js";
import type { Settings } from "../settings.js";

/**
 * Tells the store which attempts this replica's workers have offered, and tells the workers which of them must give
 * way. Until an attempt is offered, it sends no statement.
 */
export class GivingWay {
  readonly intervalMs: number;
  /** What the store has yet to hear, by job id. */
  #news = new Map<Session, Map<string, Offer>>();
  readonly #offerers = new WeakSet<Session>();
  #told = new Map<string, { request: GiveWayRequest; session: Session }>();
  #isAtRest = true;
  readonly #createdAt = performance.now();

  constructor(
    private readonly settings: Settings,
    private readonly health: Health,
    private readonly workers: ReadonlyMap<string, Session>,
  ) {
    this.intervalMs = Math.min(500, Math.max(20, (settings.preemptAfterMs ?? Infinity) / 4));
  }

  /** Returns how many of the session's offers wait for the store. */
  offered(session: Session, offer: Offer): number {
    this.#offerers.add(session);
    return this.#newsOf(session).set(offer.jobId, offer).size;
  }

  closed(session: Session): void {
    if (this.#offerers.delete(session)) this.#newsOf(session).clear();
  }

  async pass(): ReturnType<Pass> {
    const { health, settings } = this;
    // After an outage jobs have waited long only because nothing was dispatched, and idle workers are on their way back.
    const calmMs = performance.now() - Math.max(this.#createdAt, health.recoveredAt);
    const holdMs = Math.min(settings.preemptAfterMs ?? 0, settings.timings.heartbeatMs);
    return health.isKeepingUp && calmMs >= holdMs ? this.review() : "idle";
  }

  async review(): ReturnType<Pass> {
    const { store, preemptAfterMs } = this.settings;
    if (!store.givingWay || preemptAfterMs === undefined) return "idle";
    if (this.#news.size > 0) await this.#record(store.givingWay);
    if (this.#isAtRest) return "idle";
    const { requests, nextDueMs, isAtRest } = await store.givingWay.review(preemptAfterMs);
    this.#isAtRest = isAtRest;
    this.#tell(requests);
    return nextDueMs === null ? "idle" : { idleMs: Math.max(10, Math.ceil(nextDueMs)) };
  }

  async #record(store: GiveWayStore): Promise<void> {
    const news = this.#news;
    this.#news = new Map();
    try {
      await store.offer(
        [...news].flatMap(([{ worker, isOpen }, offers]) => {
          if (!worker) return [];
          const { workerId, session, queueWeights } = worker;
          const weighsQueues = queueWeights !== undefined;
          return { workerId, session, weighsQueues, offers: [...offers.values()], isClosed: !isOpen };
        }),
      );
      this.#isAtRest = false;
    } catch (error) {
      // What has come meanwhile is newer.
      for (const [session, offers] of news)
        this.#news.set(session, new Map([...offers, ...this.#newsOf(session)]));
      throw error;
    }
  }

  #tell(requests: readonly GiveWayRequest[]): void {
    const before = this.#told;
    this.#told = new Map();
    for (const request of requests) {
      const { jobId, attempt, workerId, mode } = request;
      const session = this.workers.get(workerId);
      if (!session || !this.#offerers.has(session)) continue;
      const key = `${attempt} ${jobId}`;
      const told = before.get(key);
      if (told?.session !== session || told.request.mode !== mode)
        session.tell({ type: "give_way", jobId, attempt, mode });
      this.#told.set(key, { request, session });
    }
    for (const [key, { request, session }] of before) {
      if (!this.#told.has(key) && request.mode === "at_step" && session.isOpen)
        session.tell({ type: "give_way", jobId: request.jobId, attempt: request.attempt });
    }
  }

  #newsOf(session: Session): Map<string, Offer> {
    const news = this.#news.get(session) ?? new Map<string, Offer>();
    this.#news.set(session, news);
    return news;
  }
}
