import { initial } from "./001-initial.js";
import { submit } from "./002-submit.js";
import { upkeep } from "./003-upkeep.js";

/** Forward only: once released, a migration never changes. */
export const migrations: readonly Migration[] = [
  { name: "001-initial", sql: initial },
  { name: "002-submit", sql: submit },
  { name: "003-upkeep", sql: upkeep },
];

export type Migration =
  | { name: string; sql: string }
  /** An index on a table that is in use, built without blocking writes. `on` is all that follows ON. */
  | { name: string; index: string; on: string };
