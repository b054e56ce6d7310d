import type { Leader, Logger } from "@evenkeel/core";
import { thisMachine, urlsToTry } from "./addresses.js";
import type { LeaderLink } from "./leader-link.js";
import type { OwnCertificate } from "./pinned-credentials.js";

const maxRestMs = 30_000;
/** By then the term of a leader that has merely died is over, so this one is alive and out of reach. */
const failuresToWarn = 4;

/** This replica's tries to stay linked to one leader. */
export class Following {
  /** Set while the leader takes this replica's rounds. */
  link: LeaderLink | undefined;
  #trying: LeaderLink | undefined;
  #isBusy = false;
  #isOver = false;
  #failures = 0;
  #restUntil = 0;

  constructor(
    readonly leaderId: string,
    private readonly termMs: number,
    private readonly logger: Logger,
  ) {}

  /** Starts to connect, unless it is linked, is connecting, or rests after a failure. */
  pursue(leader: Leader, certificate: OwnCertificate | undefined): void {
    if (this.#isBusy || performance.now() < this.#restUntil) return;
    this.#isBusy = true;
    void this.#follow(leader, certificate)
      .catch(String)
      .then((reason) => {
        this.#isBusy = false;
        this.#restUntil = performance.now() + Math.min(maxRestMs, (this.termMs / 4) * 2 ** this.#failures);
        if (++this.#failures !== failuresToWarn || this.#isOver) return;
        this.logger.warn(
          { leader: leader.id, urls: leader.urls, reason },
          "cannot reach the leading replica, so rounds take turns, which is slower. Set its advertiseUrl (--advertise-url) to an address that this replica can reach",
        );
      });
  }

  /** Rounds that the leader already has still get their answers. */
  end(reason: string): void {
    this.#isOver = true;
    this.#trying?.leave(reason);
  }

  /** Returns the reason why it is not linked any more, or never was. */
  async #follow(leader: Leader, certificate: OwnCertificate | undefined): Promise<string> {
    if (certificate && leader.fingerprint === null) return "It has no TLS, and this replica has.";
    const urls = urlsToTry(leader, thisMachine());
    if (urls.length === 0) return `It runs on ${leader.host}, and its addresses lead elsewhere from here.`;
    // Loaded here, so that a replica with no port and nobody to follow never loads gRPC.
    const { LeaderLink } = await import("./leader-link.js");
    const reasons: string[] = [];
    for (const url of urls) {
      if (this.#isOver) break;
      const link = new LeaderLink({ leader, url, certificate, patienceMs: this.termMs });
      this.#trying = link;
      if (await link.opened) return this.#use(link, url);
      reasons.push(await link.ended);
    }
    return reasons.join(" ");
  }

  async #use(link: LeaderLink, url: string): Promise<string> {
    const leader = this.leaderId;
    this.link = link;
    this.logger.info({ leader, url }, "this replica follows the leader");
    const reason = await link.ended;
    this.link = undefined;
    this.logger.info({ leader, reason }, "this replica no longer follows the leader");
    if (link.hasServed) this.#failures = 0;
    return reason;
  }
}
