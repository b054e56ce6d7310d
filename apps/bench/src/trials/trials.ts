import { neighbours } from "../neighbours/neighbours.js";
import { conditions } from "./conditions.js";
import { distance } from "./distance.js";
import { inTransaction } from "./in-transaction.js";
import { overGrpc } from "./over-grpc.js";
import { parts } from "./parts.js";
import { sideBySide } from "./side-by-side.js";
import type { Trial } from "./trial.js";

/** By "group/name". */
export const trials: Record<string, Trial> = {
  ...sideBySide,
  ...overGrpc,
  ...distance,
  ...conditions,
  ...parts,
  ...neighbours,
  ...inTransaction,
};
