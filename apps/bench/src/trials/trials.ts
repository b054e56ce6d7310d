import { neighbours } from "../neighbours/neighbours.js";
import { preparations as conditionPreparations, conditions } from "./conditions.js";
import { dashboard } from "./dashboard.js";
import { distance } from "./distance.js";
import { inTransaction } from "./in-transaction.js";
import { keys } from "./keys.js";
import { overGrpc } from "./over-grpc.js";
import { parts } from "./parts.js";
import { sideBySide } from "./side-by-side.js";
import { treePreparations, trees } from "./trees.js";
import type { Trial } from "./trial.js";
import { usage, usagePreparations } from "./usage.js";

/** By "group/name". */
export const trials: Record<string, Trial> = {
  ...sideBySide,
  ...overGrpc,
  ...distance,
  ...dashboard,
  ...conditions,
  ...keys,
  ...parts,
  ...trees,
  ...usage,
  ...neighbours,
  ...inTransaction,
};

/** By trial: fills a database once, of which each run gets a copy. */
export const preparations: Record<string, Trial> = {
  ...conditionPreparations,
  ...usagePreparations,
  ...treePreparations,
};
