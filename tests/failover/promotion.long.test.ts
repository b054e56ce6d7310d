import { it } from "vitest";
import { startPair } from "./pair.js";
import { expectEveryEventAfterFailover } from "./scenario.js";

it.each([
  ["caught up", 0],
  ["10 jobs behind", 10],
])(
  "G7: after the promotion of a standby that is %s, every new event reaches every reader",
  async (_, lost) => {
    const pair = await startPair();
    await expectEveryEventAfterFailover(pair, pair.url, lost);
  },
);
