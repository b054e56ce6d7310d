import { hostname } from "node:os";
import { EvenkeelError, type Leader, type LeaderStore } from "@evenkeel/core";
import type { Settings } from "../settings.js";
import type { Followers } from "./followers.js";
import { Following } from "./following.js";
import type { LeaderLink } from "./leader-link.js";
import type { OwnCertificate } from "./pinned-credentials.js";
import { SilenceWatch } from "./silence-watch.js";
import { wireVersion } from "./wire.js";

/** A port of this replica, as others would reach it. */
export interface Port extends Pick<Leader, "urls" | "fingerprint"> {
  certificate: OwnCertificate | undefined;
}

/** The replica that takes part. */
export interface Voter {
  id: string;
  /** Whether its rounds succeed. One whose rounds fail leaves the lead to another. */
  isUp(): boolean;
  wakeRounds(): void;
}

/** Finds out from the database, again and again, whether this replica leads or whom it follows. */
export class Election {
  /**
   * How long a term lasts, and how long a silent leader or database is waited for. Workers stop their jobs after five
   * unanswered heartbeats, so two leave time to go on without the leader.
   */
  readonly termMs: number;
  #port: Port | undefined;
  #following: Following | undefined;
  #database: SilenceWatch | undefined;
  #isRetired = false;

  constructor(
    private readonly settings: Settings,
    private readonly voter: Voter,
    private readonly followers: Followers,
  ) {
    this.termMs = Math.min(3_000, Math.max(300, 2 * settings.timings.heartbeatMs));
  }

  get link(): LeaderLink | undefined {
    return this.#following?.link;
  }

  /** Only a replica with a port can lead. Of several ports, others get the first, unless one `isPreferred`. */
  offer(port: Port, isPreferred: boolean): void {
    if (isPreferred || !this.#port) this.#port = port;
  }

  /** A busy pool can hold the election's statements up, while rounds on their own connection show that all is well. */
  heardFromDatabase(): void {
    this.#database?.heard();
  }

  async pass(): Promise<"idle"> {
    const { leaders } = this.settings.store;
    if (!leaders || this.#isRetired) return "idle";
    this.#database ??= new SilenceWatch(this.termMs, () => {
      this.#lostDatabase();
      this.followers.cutOff(new EvenkeelError("unavailable", "The leader's database does not answer."));
    });
    let leader: Leader | null;
    try {
      leader = await this.#elect(leaders);
    } catch (error) {
      this.#lostDatabase();
      throw error;
    }
    this.heardFromDatabase();
    if (this.#isRetired) return "idle";
    const isSelf = leader?.id === this.voter.id;
    this.followers.setLeading(isSelf);
    if (leader?.id !== this.#following?.leaderId) this.#unfollow("Its term is over.");
    if (leader && !isSelf) {
      this.#following ??= new Following(leader.id, this.termMs, this.settings.logger);
      this.#following.pursue(leader, this.#port?.certificate);
    }
    return "idle";
  }

  /** Takes no more rounds from others. Its own may still go to the leader, until `leave`. */
  retire(): void {
    this.#isRetired = true;
    this.followers.setLeading(false);
  }

  async leave(): Promise<void> {
    this.#unfollow("This replica is stopping.");
    await this.followers.drained();
    this.#database?.stop();
    if (this.#port) await this.settings.store.leaders?.release(this.voter.id);
  }

  /** A follower only reads, so that an idle cluster makes one small write however many replicas it has. */
  async #elect(leaders: LeaderStore): Promise<Leader | null> {
    const { id } = this.voter;
    if (!this.followers.isLeading) {
      const leader = await leaders.get(wireVersion);
      if (leader && leader.id !== id) return leader;
    }
    if (!this.#port || !this.voter.isUp()) return null;
    const { urls, fingerprint } = this.#port;
    const self = { id, host: hostname(), urls, fingerprint, secret: this.followers.secret };
    return (await leaders.claim(wireVersion, self, this.termMs)) ? self : leaders.get(wireVersion);
  }

  /**
   * A follower's rounds would go on succeeding at the leader, and it would look healthy while its clients' calls
   * fail. So it runs them itself, and they show whether the database is really gone.
   */
  #lostDatabase(): void {
    this.followers.setLeading(false);
    if (!this.#following) return;
    this.#unfollow("This replica's database does not answer.");
    this.voter.wakeRounds();
  }

  #unfollow(reason: string): void {
    this.#following?.end(reason);
    this.#following = undefined;
  }
}
