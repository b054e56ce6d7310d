import { randomBytes } from "node:crypto";
import type { Connection } from "../redis/connection.js";
import type { Keys } from "../wire/keys.js";
import { exchange } from "./scripts.js";

/** "failed" counts toward `maxDeliveries`, "returned" only as a delivery, and "unseen" not at all. */
type Verb = "failed" | "returned" | "unseen" | "dead";

/** Well under what Lua can unpack, and under 9,000, so that a tag's last part always has four digits. */
const perScript = 1_000;

/** What one consumer has yet to tell Redis. It goes with the next pop, and stays here until Redis confirms it. */
export class Ledger {
  readonly #connection: Connection;
  readonly #keys: string[];
  readonly #tagStem: string;
  readonly #acks: string[] = [];
  readonly #moves: [Verb, string, string][] = [];
  #exchanges = 0;

  constructor(connection: Connection, keys: Keys, queue: string, timeoutMs: number) {
    this.#connection = connection;
    this.#keys = [keys.unacked, keys.unackedIndex, keys.deadList(queue), ...keys.lists(queue)];
    this.#tagStem = `${timeoutMs}:${randomBytes(9).toString("base64url")}:`;
  }

  get size(): number {
    return this.#acks.length + this.#moves.length;
  }

  acknowledge(tag: string): void {
    this.#acks.push(tag);
  }

  move(verb: Verb, tag: string, deadLetter = ""): void {
    this.#moves.push([verb, tag, deadLetter]);
  }

  /** Fills up to `freeSlots`. Every entry is safe to repeat, since a tag is settled only once. One call at a time. */
  async exchange(freeSlots: number): Promise<{ taken: { tag: string; text: string }[]; drained: boolean }> {
    const acks = this.#acks.slice(0, perScript);
    const moves = this.#moves.slice(0, perScript);
    const unsettled = this.size - acks.length - moves.length;
    const want = Math.max(0, Math.min(freeSlots - unsettled, perScript));
    // Fixed widths make tags sort in delivery order, which breaks ties in the index.
    const stem = `${this.#tagStem}${(this.#exchanges++).toString(36).padStart(9, "0")}:`;
    const args = [want, stem, acks.length, ...acks, ...moves.flat()];
    const texts = await this.#connection.script<string[]>(exchange, this.#keys, args);
    this.#acks.splice(0, acks.length);
    this.#moves.splice(0, moves.length);
    return {
      taken: texts.map((text, index) => ({ tag: stem + (1_000 + index), text })),
      drained: texts.length < want,
    };
  }
}
