import type { RoundRequest, RoundResult } from "@evenkeel/core";
import type { Settings } from "../settings.js";
import { Election, type Voter } from "./election.js";
import { Followers } from "./followers.js";
import type { LeaderLink } from "./leader-link.js";

/** An "independent" replica runs its own rounds and nobody else's, and takes turns with the others at the lock. */
export type ReplicaRole = "leader" | "follower" | "independent";

/** Decides where this replica's rounds run: at the leader, or on its own store. `run` keeps the store's contract. */
export class RoundRouter {
  readonly followers: Followers;
  readonly election: Election;
  readonly #underWay = new Set<Promise<unknown>>();
  #lastLink: LeaderLink | undefined;
  #earlierRoute: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly settings: Settings,
    voter: Voter,
  ) {
    this.followers = new Followers((request) => this.#runHere(request), settings.logger);
    this.election = new Election(settings, voter, this.followers);
  }

  get role(): ReplicaRole {
    if (this.followers.isLeading) return "leader";
    return this.election.link ? "follower" : "independent";
  }

  /** Whether other replicas' rounds run where this one's do, and so overlap them. */
  get isShared(): boolean {
    return this.election.link !== undefined || this.followers.isBusy;
  }

  run(request: RoundRequest): Promise<RoundResult> {
    const { link } = this.election;
    if (link !== this.#lastLink) {
      // Each route keeps its own rounds in order. One that takes a new route must not overtake those on the old.
      this.#earlierRoute = Promise.allSettled(this.#underWay);
      this.#lastLink = link;
    }
    const round = this.#earlierRoute
      .then(async () => (await link?.run(request)) ?? this.#runHere(request))
      .finally(() => this.#underWay.delete(round));
    this.#underWay.add(round);
    return round;
  }

  async #runHere(request: RoundRequest): Promise<RoundResult> {
    const result = await this.settings.store.rounds.run(request);
    this.election.heardFromDatabase();
    return result;
  }
}
