import type { EvenkeelError, JobStatus } from "@evenkeel/core";
import { limits } from "@evenkeel/core";
import { onAbort } from "@evenkeel/core/internal";
import { hasCode, isOutage } from "@evenkeel/core/kit";
import { type StatusObject, status } from "@grpc/grpc-js";
import type { Connection } from "./connection.js";
import type { ResponseOf } from "./definition.js";
import { decodeJob } from "./job-codec.js";

interface Asker {
  id: string;
  signal: AbortSignal | undefined;
  resolve(job: JobStatus | Promise<JobStatus>): void;
  reject(error: unknown): void;
}

// A long wait is a row of calls, so that each has a deadline and no proxy finds one too old.
const waitMs = 50_000;
/** A stream costs more than a plain call, so it takes a few askers to be worth one. */
const fewestToShare = 4;

/**
 * Gets jobs as they are "now", or once they have "finished". A call costs both ends far more than a job in it does,
 * so those who ask at the same moment share one.
 */
export class JobReader {
  readonly #connection: Connection;
  readonly #waitMs: number | undefined;
  readonly #withoutOutlook: true | undefined;
  readonly #askers: Asker[] = [];

  constructor(connection: Connection, when: "now" | "finished", { outlook = true } = {}) {
    this.#withoutOutlook = outlook ? undefined : true;
    this.#connection = connection;
    this.#waitMs = when === "finished" ? waitMs : undefined;
  }

  /** `signal` only lets go of the call. The caller must not count on being answered after it. */
  read(id: string, signal?: AbortSignal): Promise<JobStatus> {
    return new Promise((resolve, reject) => {
      if (this.#askers.push({ id, signal, resolve, reject }) === 1) process.nextTick(() => this.#send());
    });
  }

  #send(): void {
    while (this.#askers.length > 0) {
      const askers = this.#askers.splice(0, limits.pageSize).filter(({ signal }) => !signal?.aborted);
      if (askers.length < fewestToShare) this.#askAlone(askers);
      else void this.#askTogether(askers);
    }
  }

  #askAlone(askers: Iterable<Asker>): void {
    for (const asker of askers) asker.resolve(this.#call(asker));
  }

  async #call({ id, signal }: Asker): Promise<JobStatus> {
    if (this.#waitMs === undefined)
      return decodeJob(
        await this.#connection.call("getJob", { id, withoutOutlook: this.#withoutOutlook }, "read"),
      );
    for (;;) {
      try {
        const options = { extraMs: waitMs, signal };
        return decodeJob(await this.#connection.call("awaitJob", { id, timeoutMs: waitMs }, "read", options));
      } catch (error) {
        if (signal?.aborted || !hasCode(error, "timeout")) throw error;
      }
    }
  }

  async #askTogether(askers: Asker[]): Promise<void> {
    const group = new Group(askers);
    try {
      const shouldRetry = (error: EvenkeelError) => isOutage(error) && !group.emptied.aborted;
      // A wait that ran out is asked again. Nothing else leaves anyone unanswered.
      do await this.#connection.retries.run(() => this.#stream(group), shouldRetry);
      while (this.#waitMs !== undefined && !group.emptied.aborted);
      this.#askAlone(group.takeAll());
    } catch (error) {
      for (const asker of group.takeAll()) asker.reject(error);
    }
  }

  async #stream(group: Group): Promise<void> {
    const request = { ids: group.ids, waitMs: this.#waitMs, withoutOutlook: this.#withoutOutlook };
    const call = this.#connection.stream("readJobs", request, {
      extraMs: this.#waitMs ?? 0,
      signal: group.emptied,
    });
    try {
      for await (const { jobs, refusedIds } of call as AsyncIterable<ResponseOf<"readJobs">>) {
        for (const job of jobs) for (const asker of group.take(job.id)) asker.resolve(decodeJob(job));
        // A call of its own gets the error in full.
        for (const id of refusedIds) this.#askAlone(group.take(id));
      }
    } catch (error) {
      if (group.emptied.aborted) return;
      const failure = error as StatusObject;
      if (failure.code !== status.UNIMPLEMENTED) throw this.#connection.errorOf(failure, "read");
      // The dispatcher is older than this call.
      this.#askAlone(group.takeAll());
    }
  }
}

/** Those who share a call, and have neither had their answer nor given up. */
class Group {
  /** Each asker, with the function that stops listening to its signal. */
  readonly #byId = new Map<string, Map<Asker, () => void>>();
  readonly #emptying = new AbortController();
  readonly emptied = this.#emptying.signal;

  constructor(askers: readonly Asker[]) {
    for (const asker of askers) {
      const same = this.#byId.get(asker.id) ?? new Map<Asker, () => void>();
      const giveUp = () => same.delete(asker) && same.size === 0 && this.take(asker.id);
      this.#byId.set(asker.id, same.set(asker, onAbort(asker.signal, giveUp)));
    }
  }

  get ids(): string[] {
    return [...this.#byId.keys()];
  }

  take(id: string): Asker[] {
    const same = this.#byId.get(id);
    for (const stopListening of same?.values() ?? []) stopListening();
    this.#byId.delete(id);
    if (this.#byId.size === 0) this.#emptying.abort();
    return [...(same?.keys() ?? [])];
  }

  takeAll(): Asker[] {
    return this.ids.flatMap((id) => this.take(id));
  }
}
