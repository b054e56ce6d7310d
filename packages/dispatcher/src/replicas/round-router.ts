import type { RoundRequest, RoundResult } from "@evenkeel/core";
import type { Settings } from "../settings.js";

/** Decides where this replica's rounds run. Its `run` keeps the contract of the store's. */
export class RoundRouter {
  constructor(private readonly settings: Settings) {}

  run(request: RoundRequest): Promise<RoundResult> {
    return this.settings.store.rounds.run(request);
  }
}
