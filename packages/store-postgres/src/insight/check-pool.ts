import { EvenkeelError } from "@evenkeel/core";
import type { Connected } from "../options.js";

/** Refuses a pool that cannot hold what the store reserves and `connections` more. */
export function checkPool({ driver, reserved }: Connected, connections: number): void {
  const needed = reserved + connections;
  if (driver.poolSize === null || driver.poolSize >= needed) return;
  const uses = `1 for rounds${reserved > 1 ? ", 1 for LISTEN" : ""} and ${connections} for everything else`;
  throw new EvenkeelError(
    "invalid_config",
    `The connection pool has a size of ${driver.poolSize}, but ${needed} are needed: ${uses}. Raise poolSize, or the max of your pool.`,
    { field: "poolSize" },
  );
}
