import { randomBytes } from "node:crypto";
import { EvenkeelError, type Logger, type Report, type RoundRequest, type RoundResult } from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";
import { createAuthenticator } from "@evenkeel/core/service";
import type { FollowerMessage, LeaderMessage } from "./wire.js";

/** The leader's end of one follower's stream. */
export interface FollowerPeer {
  readonly isOpen: boolean;
  send(message: LeaderMessage): void;
  close(error?: EvenkeelError): void;
}

interface Follower {
  peer: FollowerPeer;
  /** Its rounds that the store has not answered. */
  running: number;
  /** Once set, none of its later rounds is started, even if this replica leads again. */
  isDismissed: boolean;
}

/** Runs the rounds that other replicas send while this one leads. */
export class Followers {
  /** Each replica has its own, so a call that reaches another process than the one it meant is refused. */
  readonly secret = randomBytes(32).toString("base64url");
  readonly #authenticate = createAuthenticator([{ token: this.secret, role: "worker" }]);
  readonly #followers = new Set<Follower>();
  readonly #rounds = new Set<Promise<void>>();
  #isLeading = false;

  constructor(
    private readonly run: (request: RoundRequest) => Promise<RoundResult>,
    private readonly logger: Logger,
  ) {}

  get isLeading(): boolean {
    return this.#isLeading;
  }

  /** Whether a follower's round is running. */
  get isBusy(): boolean {
    return this.#rounds.size > 0;
  }

  checkSecret(secret: string | undefined): void {
    try {
      this.#authenticate(secret);
    } catch {
      const message = "This call is for replicas, and takes only the secret that this one has given them.";
      throw new EvenkeelError("unauthenticated", message);
    }
  }

  /** Takes a stream. Its owner passes on what arrives, and says when it has closed. */
  accept(peer: FollowerPeer): { receive(message: FollowerMessage): void; closed(): void } {
    const follower = { peer, running: 0, isDismissed: !this.#isLeading };
    this.#followers.add(follower);
    if (this.#isLeading) peer.send({ type: "alive" });
    else this.#closeIfDone(follower);
    return {
      receive: (message) => {
        if (message.type === "ping") return peer.send({ type: "alive" });
        if (follower.isDismissed) return;
        const round = this.#serve(follower, message).finally(() => this.#rounds.delete(round));
        this.#rounds.add(round);
      },
      closed: () => this.#followers.delete(follower),
    };
  }

  /** When it stops leading, each follower first gets the answers to the rounds that were started. */
  setLeading(isLeading: boolean): void {
    if (isLeading === this.#isLeading) return;
    this.#isLeading = isLeading;
    this.logger.info({}, isLeading ? "this replica leads" : "this replica no longer leads");
    if (isLeading) return;
    for (const follower of this.#followers) {
      follower.isDismissed = true;
      this.#closeIfDone(follower);
    }
  }

  /** Lets the followers go without the answers that they wait for. */
  cutOff(error: EvenkeelError): void {
    for (const { peer } of this.#followers) peer.close(error);
  }

  async drained(): Promise<void> {
    await Promise.all(this.#rounds);
  }

  async #serve(follower: Follower, { id, request }: { id: number; request: RoundRequest }): Promise<void> {
    const { peer } = follower;
    follower.running += 1;
    try {
      const result = await this.run(request);
      if (peer.isOpen) peer.send({ type: "result", id, result });
      else await this.#handBack(request, result);
    } catch (error) {
      const code = error instanceof EvenkeelError ? error.code : undefined;
      peer.send({ type: "error", id, code, message: messageOf(error) });
    }
    follower.running -= 1;
    this.#closeIfDone(follower);
  }

  /**
   * The follower gave this round up, perhaps while this process was frozen. Its workers have said Hello again, which
   * returns the jobs that they were not told of, but that may have been before this commit.
   */
  async #handBack({ leaseMs, meter }: RoundRequest, { assignments }: RoundResult): Promise<void> {
    const reports = assignments.map(({ workerId, job: { jobId, attempt } }): Report => {
      return { workerId, jobId, attempt, slotMs: 0, outcome: { type: "returned" } };
    });
    if (reports.length === 0) return;
    await this.run({ leaseMs, meter, reports }).catch((error) => {
      const fields = { jobs: reports.length, error: messageOf(error) };
      this.logger.warn(fields, "could not return a lost follower's jobs, which wait for their leases to end");
    });
  }

  #closeIfDone({ peer, running, isDismissed }: Follower): void {
    if (!isDismissed || running > 0) return;
    peer.send({ type: "resigned" });
    peer.close();
  }
}
