import { EvenkeelError, type Leader, type RoundRequest } from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";
import { channelOptions, fromStatus, parseTarget, tokenMetadata } from "@evenkeel/protocol";
import { Client, type ClientDuplexStream, type StatusObject } from "@grpc/grpc-js";
import type { ShelteredResult } from "../rounds/shelter.js";
import { type OwnCertificate, PinnedCredentials } from "./pinned-credentials.js";
import { SilenceWatch } from "./silence-watch.js";
import { type FollowerMessage, type LeaderMessage, partJoiner, roundsMethod, toParts } from "./wire.js";

export interface LinkOptions {
  leader: Leader;
  url: string;
  certificate: OwnCertificate | undefined;
  /** How long the leader may leave pings unanswered. A round may take as long as it needs. */
  patienceMs: number;
}

/** A follower's stream to its leader. Rounds reach the leader's store in the order of their calls. */
export class LeaderLink {
  /** Whether the leader took the stream. */
  readonly opened: Promise<boolean>;
  /** Gives the reason, as soon as further rounds should go elsewhere. */
  readonly ended: Promise<string>;
  /** Whether a round has succeeded over it. */
  hasServed = false;
  readonly #client: Client;
  readonly #call: ClientDuplexStream<Buffer, Buffer>;
  readonly #watch: SilenceWatch;
  readonly #closing = new AbortController();
  readonly #pending = new Map<
    number,
    { resolve(result?: ShelteredResult): void; reject(error: Error): void }
  >();
  #lastId = 0;
  #isLeaving = false;
  #settleOpened!: (isOpen: boolean) => void;
  #settleEnded!: (reason: string) => void;

  constructor({ leader, url, certificate, patienceMs }: LinkOptions) {
    this.opened = new Promise((resolve) => {
      this.#settleOpened = resolve;
    });
    this.ended = new Promise((resolve) => {
      this.#settleEnded = resolve;
    });
    const credentials = new PinnedCredentials(leader.fingerprint, certificate, this.#closing.signal);
    const { path, requestSerialize, responseDeserialize } = roundsMethod;
    const metadata = tokenMetadata(leader.secret);
    this.#client = new Client(parseTarget(url).address, credentials, channelOptions);
    this.#call = this.#client.makeBidiStreamRequest(path, requestSerialize, responseDeserialize, metadata);
    this.#watch = new SilenceWatch(
      patienceMs,
      () => this.close(`It did not answer for ${patienceMs} ms.`),
      () => this.#send({ type: "ping" }),
    );
    const join = partJoiner<LeaderMessage>();
    this.#call.on("data", (part: Buffer) => {
      this.#watch.heard();
      try {
        const message = join(part);
        if (message) this.#receive(message);
      } catch (error) {
        this.close(`Its answer cannot be read: ${messageOf(error)}`);
      }
    });
    // The "status" event says the same.
    this.#call.on("error", () => {});
    // Answers that came before the status may still wait in the call's buffer.
    this.#call.on("status", (status: StatusObject) =>
      setImmediate(() => this.close(fromStatus(status, url).message)),
    );
  }

  /** Rejects as the store does. Gives nothing if the leader surely has not started the round, and never will. */
  run(request: RoundRequest): Promise<ShelteredResult | undefined> {
    return new Promise((resolve, reject) => {
      if (this.#closing.signal.aborted) return resolve(undefined);
      const id = ++this.#lastId;
      this.#send({ type: "round", id, request });
      this.#pending.set(id, { resolve, reject });
    });
  }

  /** Closes once the rounds under way have their answers. */
  leave(reason: string): void {
    this.#isLeaving = true;
    this.#settleEnded(reason);
    if (this.#pending.size === 0) this.close(reason);
  }

  close(reason: string): void {
    if (this.#closing.signal.aborted) return;
    this.#watch.stop();
    this.#call.cancel();
    this.#client.close();
    this.#closing.abort();
    this.#settleOpened(false);
    this.#settleEnded(reason);
    const message = `The leading replica was lost, so the round may or may not be committed. ${reason}`;
    for (const { reject } of this.#pending.values()) reject(new EvenkeelError("outcome_unknown", message));
    this.#pending.clear();
  }

  #send(message: FollowerMessage): void {
    for (const part of toParts(message)) this.#call.write(part);
  }

  #receive(message: LeaderMessage): void {
    if (message.type === "alive") {
      this.#settleOpened(true);
    } else if (message.type === "resigned") {
      for (const { resolve } of this.#pending.values()) resolve();
      this.#pending.clear();
      this.close("It has stopped leading.");
    } else {
      this.#settle(message);
    }
  }

  #settle(answer: Extract<LeaderMessage, { id: number }>): void {
    const round = this.#pending.get(answer.id);
    this.#pending.delete(answer.id);
    if (answer.type === "result") {
      this.hasServed = true;
      round?.resolve(answer.result);
      if (this.#isLeaving) this.leave("");
    } else {
      const { code, message } = answer;
      round?.reject(code ? new EvenkeelError(code, message) : new Error(message));
      // The fault may be the leader's alone, so the next round tries this replica's own store.
      this.leave(`A round failed there: ${message}`);
    }
  }
}
