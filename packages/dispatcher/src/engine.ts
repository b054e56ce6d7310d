import { randomUUID } from "node:crypto";
import { EvenkeelError } from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";
import { LogWriter } from "./logs/log-writer.js";
import { startRelay } from "./relay/relay.js";
import type { Port } from "./replicas/election.js";
import { RoundRouter } from "./replicas/round-router.js";
import { cancelPass } from "./rounds/cancels.js";
import { RoundRunner } from "./rounds/round-runner.js";
import { Roster } from "./sessions/roster.js";
import type { Settings } from "./settings.js";
import { StepDesk } from "./steps/step-desk.js";
import { Chore } from "./upkeep/chore.js";
import { GivingWay } from "./upkeep/giving-way.js";
import { Reaper } from "./upkeep/reaper.js";
import { Registry } from "./upkeep/registry.js";

type Chores = Record<
  | "rounds"
  | "logs"
  | "cancels"
  | "givingWay"
  | "reaper"
  | "registry"
  | "election"
  | "schedules"
  | "retention"
  | "purge"
  | "usage"
  | "sweep",
  Chore
>;

/** The dispatcher's sessions and loops, wired together. */
export class Engine {
  readonly roster: Roster;
  readonly router: RoundRouter;
  readonly runner: RoundRunner;
  readonly #logs: LogWriter;
  readonly #givingWay: GivingWay;
  readonly #reaper: Reaper;
  readonly #registry: Registry;
  readonly #chores: Chores;
  #stops: (() => unknown)[] = [];

  constructor(private readonly settings: Settings) {
    const id = `dispatcher-${randomUUID()}`;
    const wakeRounds = () => this.runner.wake();
    this.router = new RoundRouter(settings, { id, isUp: () => this.runner.health.isUp, wakeRounds });
    this.runner = new RoundRunner(settings, this.router, () => this.#chores.rounds.wake());
    this.#logs = new LogWriter(settings, () => this.#chores.logs.wake());
    const steps = new StepDesk(settings, wakeRounds);
    this.roster = new Roster(settings, {
      joined: ({ workerId, held }) => {
        this.#registry.joined(workerId);
        this.#chores.registry.wake();
        if (held.length > 0) this.#chores.cancels.wake();
      },
      heard: (session, isUrgent) => this.runner.heard(session, isUrgent),
      logged: (session, chunk) => this.#logs.add(session, chunk),
      stepped: (session, piece) => steps.add(session, piece),
      offered: (session, offer) => this.#givingWay.offered(session, offer),
      closed: (session, isGoodbye) => {
        this.#givingWay.closed(session);
        steps.closed(session);
        this.runner.closed(session);
        if (session.worker) this.#registry.closed(session.worker.workerId, isGoodbye);
        if (isGoodbye) this.#chores.registry.wake();
      },
    });
    this.#givingWay = new GivingWay(settings, this.runner.health, this.roster.workers);
    this.#reaper = new Reaper(settings, this.runner.health, wakeRounds);
    this.#registry = new Registry(settings, id, this.roster.workers);
    this.#chores = this.#listChores();
  }

  #listChores(): Chores {
    const { store, timings, pollMs, retention } = this.settings;
    const { election } = this.router;
    const retentionMs = Math.min(10_000, Math.max(100, Math.min(...Object.values(retention)) / 2));
    return {
      rounds: new Chore("dispatch", pollMs, () => this.runner.pass()),
      logs: new Chore("log writing", 1_000, () => this.#logs.pass()),
      cancels: new Chore("cancel delivery", pollMs, cancelPass(this.settings, this.roster.workers)),
      givingWay: new Chore("giving way", this.#givingWay.intervalMs, () => this.#givingWay.pass()),
      reaper: new Chore("reaper", this.#reaper.intervalMs, () => this.#reaper.pass()),
      registry: new Chore("process registration", timings.heartbeatMs, () => this.#registry.pass()),
      election: new Chore("leader election", election.termMs / 3, () => election.pass()),
      schedules: new Chore("schedule firing", pollMs, async () => {
        const { fired, more, nextDueMs } = await store.schedules.fire();
        if (fired > 0) this.runner.wake();
        if (more) return "more";
        // A tick that another replica is firing is still due, and must not make this one spin.
        return nextDueMs === null ? "idle" : { idleMs: Math.max(10, Math.ceil(nextDueMs)) };
      }),
      retention: new Chore("retention", retentionMs, async () =>
        (await store.upkeep.retain(retention)).more ? "more" : "idle",
      ),
      purge: new Chore("tenant purge", 1_000, async () =>
        (await store.upkeep.purge()).more ? "more" : "idle",
      ),
      usage: new Chore("usage recording", 10_000, async () => {
        const { nextDueMs = Infinity } = (await store.usage?.record()) ?? {};
        return nextDueMs === 0 ? "more" : { idleMs: Math.ceil(nextDueMs) };
      }),
      sweep: new Chore("stream sweep", Math.min(timings.heartbeatMs / 2, 1_000), async () => {
        this.roster.sweep();
        return "idle";
      }),
    };
  }

  async start(): Promise<void> {
    const { store, sinks, timings, logger } = this.settings;
    // Rounds use the store's own connection however many slots there are. The rest is short queries that share:
    // one for callers, one for upkeep, and one for the relay.
    await store.check({ connections: sinks.length > 0 ? 3 : 2 });
    const relay = startRelay({
      store,
      sinks,
      owner: this.#registry.self.id,
      leaseMs: timings.leaseMs,
      logger,
    });
    this.#stops = [
      () => relay.stop(),
      store.wakeups.subscribe("work", this.runner.wake),
      store.wakeups.subscribe("cancel", this.#chores.cancels.wake),
      store.wakeups.subscribe("cancel", this.#chores.givingWay.wake),
    ];
    await this.#bestEffort("register", () => this.#chores.registry.drain());
    this.#reaper.started();
    for (const chore of Object.values(this.#chores)) chore.start(logger);
  }

  /** Lets this replica lead, now that others can reach it. */
  offerPort(port: Port, isPreferred: boolean): void {
    this.router.election.offer(port, isPreferred);
    this.#chores.election.wake();
  }

  async runOnce(): Promise<void> {
    const { reaper, schedules, purge, rounds, cancels, usage, retention, registry } = this.#chores;
    await reaper.drain(() => this.#reaper.reap());
    for (const chore of [schedules, purge]) await chore.drain();
    do await rounds.drain(() => this.runner.passAlone());
    while (this.roster.inboxes.gate.endRest());
    for (const chore of [cancels, retention, registry, usage]) await chore.drain();
    await this.#chores.givingWay.drain(() => this.#givingWay.review());
    // A pass that ran here may have learned of a due time that its loop has not.
    rounds.wake();
    schedules.wake();
  }

  async stop(): Promise<void> {
    const { runner, roster } = this;
    const { election } = this.router;
    election.retire();
    runner.stopAssigning();
    await Promise.all([
      ...this.#stops.map((stop) => stop()),
      ...Object.values(this.#chores).map((chore) => chore.stop()),
    ]);
    // Workers would send these again, but one that has just said goodbye cannot.
    await this.#bestEffort("commit its last reports", () =>
      this.#chores.rounds.drain(async () => {
        roster.inboxes.gate.endRest();
        if (runner.hasReports) await runner.passAlone();
        return runner.hasReports ? "more" : "idle";
      }),
    );
    await this.#bestEffort("store the last log lines", () => this.#chores.logs.drain());
    roster.endAll(new EvenkeelError("unavailable", "The dispatcher is stopping."));
    runner.clearTimer();
    await this.#bestEffort("unregister", async () => {
      await Promise.all([election.leave(), this.#registry.leave()]);
    });
  }

  async #bestEffort(what: string, action: () => Promise<void>): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.settings.logger.warn({ error: messageOf(error) }, `the dispatcher could not ${what}`);
    }
  }
}
