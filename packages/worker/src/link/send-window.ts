const KiB = 1024;
const minLinkBytes = 64 * KiB;
const maxLinkBytes = 2_048 * KiB;
/**
 * A new stream sends no second large result until the first is committed. So even behind a proxy that cuts every
 * stream after a megabyte, each stream gets something done.
 */
const firstCommitBytes = 256 * KiB;
const commitBytes = 2_048 * KiB;
const maxQueueMs = 250;

interface Sent {
  frame: number;
  bytes: number;
}

/**
 * Limits the results that one stream has in flight, since a heartbeat waits behind them twice: on the link, and for
 * their commit. The limit on the link follows its speed, and keeps just enough on it that it does not stand idle.
 */
export class SendWindow {
  /** The dispatcher takes parts and answers pings. Without that, only commits can be counted. */
  readonly isPaced: boolean;
  readonly #queueMs: number;
  #onLink: (Sent & { sentAt: number })[] = [];
  #uncommitted: Sent[] = [];
  #linkBytes = minLinkBytes;
  #commitBytes = firstCommitBytes;
  /** The quickest answer so far, which is the link's delay with nothing queued. */
  #leastMs = Number.POSITIVE_INFINITY;

  constructor(isPaced: boolean, heartbeatMs: number) {
    this.isPaced = isPaced;
    this.#queueMs = Math.min(maxQueueMs, heartbeatMs / 4);
  }

  /** The bytes that may be sent now. */
  get room(): number {
    const forCommit = this.#commitBytes - sum(this.#uncommitted);
    return this.isPaced ? Math.min(forCommit, this.#linkBytes - sum(this.#onLink)) : forCommit;
  }

  /** Whether a frame with so many bytes is worth a Received of its own, ahead of its Ack. */
  needsPing(bytes: number): boolean {
    return this.isPaced && bytes >= minLinkBytes / 4;
  }

  /** `resultBytes` counts the whole of each result that the frame ends, and not those of which it holds only parts. */
  sent(frame: number, bytes: number, resultBytes: number): void {
    this.#onLink.push({ frame, bytes, sentAt: performance.now() });
    if (resultBytes > 0) this.#uncommitted.push({ frame, bytes: resultBytes });
  }

  received(frame: number): void {
    const sent = this.#onLink.find((each) => each.frame === frame);
    if (sent) {
      const tookMs = performance.now() - sent.sentAt;
      this.#leastMs = Math.min(this.#leastMs, tookMs);
      // Over one round trip, this doubles the limit or halves it. A limit that is far from used up proves nothing.
      if (tookMs - this.#leastMs > this.#queueMs) this.#linkBytes -= sent.bytes / 2;
      else if (2 * sum(this.#onLink) >= this.#linkBytes) this.#linkBytes += sent.bytes;
      this.#linkBytes = Math.min(Math.max(this.#linkBytes, minLinkBytes), maxLinkBytes);
    }
    this.#onLink = after(this.#onLink, frame);
  }

  acknowledged(frame: number): void {
    if (this.#onLink.length + this.#uncommitted.length === 0) return;
    this.#onLink = after(this.#onLink, frame);
    const left = after(this.#uncommitted, frame);
    if (left.length < this.#uncommitted.length) this.#commitBytes = commitBytes;
    this.#uncommitted = left;
  }
}

const sum = (frames: readonly Sent[]) => frames.reduce((total, { bytes }) => total + bytes, 0);
const after = <T extends Sent>(frames: T[], frame: number) => frames.filter((each) => each.frame > frame);
