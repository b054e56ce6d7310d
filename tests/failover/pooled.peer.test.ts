import { atTestEnd, startPgBouncer } from "@evenkeel/test-support";
import { it } from "vitest";
import { startPair } from "./pair.js";
import { expectEveryEventAfterFailover } from "./scenario.js";

it("G7: after a failover behind PgBouncer, every new event reaches every reader", async () => {
  const pair = await startPair();
  const pooler = await startPgBouncer(pair.url);
  atTestEnd(() => pooler.stop());
  await expectEveryEventAfterFailover(pair, pooler.url, 10);
}, 300_000);
