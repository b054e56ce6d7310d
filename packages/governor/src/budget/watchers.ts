/** Tells consumers to ask again: once for a burst of changes, or at a time when something falls due. */
export class Watchers {
  readonly #listeners = new Set<{ listener: () => void }>();
  #queued = false;
  #timer: NodeJS.Timeout | undefined;
  #dueAt = Infinity;

  add(listener: () => void): () => void {
    const entry = { listener };
    this.#listeners.add(entry);
    return () => {
      this.#listeners.delete(entry);
      if (this.#listeners.size === 0) this.clearTimer();
    };
  }

  wake(): void {
    if (this.#queued || this.#listeners.size === 0) return;
    this.#queued = true;
    queueMicrotask(() => {
      this.#queued = false;
      for (const { listener } of this.#listeners) listener();
    });
  }

  /** Only the earliest time is kept: whoever is refused again then names the next. */
  wakeAt(at: number): void {
    if (at >= this.#dueAt || this.#listeners.size === 0) return;
    this.clearTimer();
    this.#dueAt = at;
    const fire = () => {
      this.clearTimer();
      this.wake();
    };
    this.#timer = setTimeout(fire, Math.max(1, Math.ceil(at - performance.now()))).unref();
  }

  clearTimer(): void {
    clearTimeout(this.#timer);
    this.#dueAt = Infinity;
  }
}
