import type { Logger } from "@evenkeel/core";
import { failRefused } from "@evenkeel/core/internal";
import type { Database, OpenTransaction } from "../../database/database.js";
import { wasOutOfDate } from "../expectation.js";
import { loadJobs } from "../load/jobs.js";
import { withPatience } from "../lock.js";
import { save } from "../phases/save.js";
import { type Journal, openWorkspace, type Workspace } from "../workspace.js";
import { type Audit, audit, isClean } from "./audit.js";
import { isDrift } from "./drift.js";
import { recountAll } from "./recount.js";
import { findRefused, type Refused, setAside, type Transact, wasRefused } from "./refusals.js";
import { findUnwelcome } from "./unwelcome.js";

export interface HealerContext {
  database: Database;
  logger: Logger;
  /** Called when the healer has committed a change of its own. */
  onChange(): void;
}

export interface HealingOptions {
  reserved: boolean;
  /**
   * Lets a job whose writes are refused be failed, once this has returned false to say that it can make them no
   * simpler. Without it, the refusal is the caller's error.
   */
  simplify?(refused: Refused): boolean;
}

const maxTries = 10;
const maxRecounts = 2;
const namesLogged = 20;

/** Runs transactions under the scheduler lock, and removes what makes one fail every time. */
export class Healer {
  constructor(private readonly context: HealerContext) {}

  /** `work` must take the lock, and note its writes in the journal. */
  async run<T>(
    options: HealingOptions,
    work: (tx: OpenTransaction, journal: Journal) => Promise<T>,
  ): Promise<T> {
    const transact: Transact = (probe) => withPatience(this.context, options, probe);
    for (let tries = 1, recounts = 0; ; tries++) {
      let journal: Journal = { flushes: [], changes: [] };
      try {
        return await withPatience(this.context, options, (tx) => {
          journal = { flushes: [], changes: [] };
          return work(tx, journal);
        });
      } catch (error) {
        if (tries === maxTries || !(isDrift(error) || wasRefused(error))) throw error;
        // A row may have been deleted between its read and its write.
        if (tries === 1 && wasOutOfDate(error)) continue;
        let refused = isDrift(error) ? [] : await findRefused(transact, journal);
        // Any other row may be refused for a count that has drifted, so a recount goes first.
        if (refused.length === 0 && recounts > 0 && !isDrift(error) && !wasOutOfDate(error))
          refused = await findUnwelcome(transact, journal);
        if (refused.length > 0 && !options.simplify) throw error;
        for (const jobs of refused) await this.#spare(jobs, options);
        if (refused.length > 0) continue;
        // No job is to blame, so it is a count that has gone below zero, or that the rows do not bear out.
        if (recounts++ === maxRecounts) throw error;
        const found = await audit(this.context.database);
        await this.recount(
          { ...found, tenants: [...found.tenants, ...(isDrift(error) ? error.tenants : [])] },
          options,
        );
      }
    }
  }

  async recount(found: Audit, options: Pick<HealingOptions, "reserved">): Promise<void> {
    if (isClean(found)) return;
    const tenants = [...new Set(found.tenants)];
    await this.#change(options, (workspace) => recountAll(workspace, { ...found, tenants }));
    this.context.logger.warn(
      {
        tenants: tenants.slice(0, namesLogged),
        queues: found.queues.slice(0, namesLogged),
        keys: found.keys.length,
      },
      "counts disagreed with the jobs, as after a change by hand, and have been recounted",
    );
  }

  /** Spares the other jobs by giving up on these. */
  async #spare(refused: Refused, options: HealingOptions): Promise<void> {
    const { ids, tenant, refusal } = refused;
    const log = (message: string) =>
      this.context.logger.error({ jobId: ids[0], jobs: ids.length, tenant, error: refusal }, message);
    if (options.simplify?.(refused))
      return log("the database refused what a job reported, so that is left out");
    try {
      await this.#change(options, async (workspace) => {
        for (const job of await loadJobs(workspace, ids)) failRefused(workspace.ledger, job, refusal);
      });
      log("the database refused a job's next step, so the job has failed");
    } catch (error) {
      if (!wasRefused(error)) throw error;
      await this.#change(options, async (workspace) => {
        if (await setAside(workspace.tx, refused))
          await recountAll(workspace, { tenants: [tenant], queues: [], keys: [] });
      });
      log('the database refuses every change to a job, so it is set aside until "evenkeel doctor --repair"');
    }
  }

  async #change(
    options: Pick<HealingOptions, "reserved">,
    work: (workspace: Workspace) => Promise<void>,
  ): Promise<void> {
    await withPatience(this.context, options, async (tx) => {
      const workspace = await openWorkspace(tx, { meter: undefined, random: Math.random });
      await work(workspace);
      save(workspace);
    });
    this.context.onChange();
  }
}
