const KiB = 1024;
/** A batch takes no more results once it has this much. */
const batchBytes = 2_048 * KiB;
/** The same for one tenant's part of it, while other tenants have reports too. */
const tenantBytes = 96 * KiB;
/** Other tenants count as present for this long after their last report. */
const presenceMs = 250;
/** A smaller batch delays nobody enough to earn a rest. */
const restAfterBytes = 64 * KiB;
const maxRestMs = 150;
/** With this much waiting, memory matters more than speed, and there are no rests. */
const urgentBytes = 32 * 1024 * KiB;

/** A bulky result at the gate. */
export interface Parcel {
  tenant: string;
  bytes: number;
  /** Lets rounds take it. */
  admit(): void;
}

/**
 * Lets bulky results into rounds, for all of a dispatcher's streams. Everybody waits for a round that writes
 * megabytes, so the results go in small batches, in which tenants take turns. While other tenants have reports too,
 * each batch is followed by a rest of three times its time, which leaves most rounds free of bulk.
 */
export class BulkGate {
  /** By tenant, in the order of their turns. */
  readonly #waiting = new Map<string, Set<Parcel>>();
  #waitingBytes = 0;
  /** The latest batch: those of its results that are not yet committed, and all that it has taken. */
  readonly #admitted = new Set<Parcel>();
  readonly #bytesOf = new Map<string, number>();
  #bytes = 0;
  #startedAt = 0;
  #hasSeenOthers = false;
  #othersSeenAt = Number.NEGATIVE_INFINITY;
  #rest: NodeJS.Timeout | undefined;

  add(parcel: Parcel): void {
    const { tenant, bytes } = parcel;
    this.#waiting.set(tenant, (this.#waiting.get(tenant) ?? new Set()).add(parcel));
    this.#waitingBytes += bytes;
    this.#admit();
  }

  /** A result that needed no gate has gone by. */
  notice(tenant: string): void {
    this.#hasSeenOthers ||= !this.#bytesOf.has(tenant);
  }

  /** They are committed, or their stream has been forgotten. */
  remove(parcels: readonly Parcel[]): void {
    const hadBatch = this.#admitted.size > 0;
    for (const parcel of parcels) if (!this.#admitted.delete(parcel)) this.#leaveLine(parcel);
    if (!hadBatch || this.#admitted.size > 0) return;
    const mayRest = this.#bytes >= restAfterBytes && this.#waitingBytes < urgentBytes && this.#isShared();
    if (mayRest) {
      const restMs = Math.min(3 * (performance.now() - this.#startedAt), maxRestMs);
      this.#rest = setTimeout(() => this.endRest(), restMs).unref();
    }
    this.#admit();
  }

  /** True when that has let results in. */
  endRest(): boolean {
    if (!this.#rest) return false;
    clearTimeout(this.#rest);
    this.#rest = undefined;
    this.#admit();
    return this.#admitted.size > 0;
  }

  #admit(): void {
    if (this.#rest || this.#waiting.size === 0) return;
    if (this.#admitted.size === 0) {
      this.#bytesOf.clear();
      this.#bytes = 0;
      this.#startedAt = performance.now();
    }
    const maxTenantBytes = this.#isShared() || this.#waiting.size > 1 ? tenantBytes : batchBytes;
    // A tenant that is served goes to the end of the map, where this loop meets it again.
    for (const [tenant, line] of this.#waiting) {
      if (this.#bytes >= batchBytes) return;
      const [parcel] = line;
      const taken = this.#bytesOf.get(tenant) ?? 0;
      if (!parcel || taken >= maxTenantBytes) continue;
      this.#leaveLine(parcel);
      if (this.#waiting.delete(tenant)) this.#waiting.set(tenant, line);
      this.#admitted.add(parcel);
      this.#bytesOf.set(tenant, taken + parcel.bytes);
      this.#bytes += parcel.bytes;
      parcel.admit();
    }
  }

  #leaveLine(parcel: Parcel): void {
    const line = this.#waiting.get(parcel.tenant);
    if (line?.delete(parcel)) this.#waitingBytes -= parcel.bytes;
    if (line?.size === 0) this.#waiting.delete(parcel.tenant);
  }

  #isShared(): boolean {
    const now = performance.now();
    if (this.#hasSeenOthers) this.#othersSeenAt = now;
    this.#hasSeenOthers = false;
    return now - this.#othersSeenAt < presenceMs;
  }
}
