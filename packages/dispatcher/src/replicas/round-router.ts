import type { RoundRequest, RoundResult } from "@evenkeel/core";
import { type Shelter, type ShelteredResult, Traffic } from "../rounds/shelter.js";
import type { Settings } from "../settings.js";
import { Election, type Voter } from "./election.js";
import { Followers } from "./followers.js";
import type { LeaderLink } from "./leader-link.js";

/** An "independent" replica runs its own rounds and nobody else's, and takes turns with the others at the lock. */
export type ReplicaRole = "leader" | "follower" | "independent";

/** Taking a job in costs about a quarter of starting and ending it. */
const intakePerJob = 4;
const shelterLastsMs = 1_000;

/** Decides where this replica's rounds run: at the leader, or on its own store. `run` keeps the store's contract. */
export class RoundRouter {
  readonly followers: Followers;
  readonly election: Election;
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #traffic = new Traffic();
  #heard: { shelter?: Shelter; atMs: number } = { atMs: 0 };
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

  /** As the latest round has told it. */
  get shelter(): Shelter | undefined {
    const { shelter, atMs } = this.#heard;
    return shelter && performance.now() - atMs < shelterLastsMs ? shelter : undefined;
  }

  run(request: RoundRequest): Promise<RoundResult> {
    const { link } = this.election;
    if (link !== this.#lastLink) {
      // Each route keeps its own rounds in order. One that takes a new route must not overtake those on the old.
      this.#earlierRoute = Promise.allSettled(this.#underWay);
      this.#lastLink = link;
    }
    const round = this.#earlierRoute
      .then(async () => {
        const { shelter, ...result } = (await link?.run(request)) ?? (await this.#runHere(request));
        this.#heard = { shelter, atMs: performance.now() };
        return result;
      })
      .finally(() => this.#underWay.delete(round));
    this.#underWay.add(round);
    return round;
  }

  async #runHere(request: RoundRequest): Promise<ShelteredResult> {
    const { shelter } = this.#traffic;
    const startedMs = performance.now();
    const result = await this.settings.store.rounds
      .run(shelter ? { ...request, maxIntake: intakePerJob * shelter.most } : request)
      .catch((error: unknown) => {
        this.#traffic.forgetDistance();
        throw error;
      });
    this.#traffic.note(result, startedMs, performance.now());
    this.election.heardFromDatabase();
    return { ...result, shelter: this.#traffic.shelter };
  }
}
