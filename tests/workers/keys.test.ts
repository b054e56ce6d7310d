import { expect, test } from "vitest";
import { module, startCluster } from "./fixtures/cluster.js";

test.for(["none", "process"])(
  "with isolation %s, spent and throttle reach the key",
  async (isolation, context) => {
    const { submit, worker, client, tenant, statusWhen } = (await startCluster({ lease: "30s" })).scope(
      context,
    );
    await worker({ module, isolation, slots: 2 });
    const options = { rateLimits: [{ key: "tokens", limit: 100, per: "1h", units: 100 }] };
    // The second job fits only once the first, which goes on running, has given its real units.
    await submit("use key", { spent: 10, sleepMs: 60_000 }, options);
    const throttling = await submit(
      "use key",
      { spent: 5, throttle: "1h" },
      { rateLimits: [{ ...options.rateLimits[0], units: 50 }] },
    );
    expect(
      await statusWhen(throttling, ({ attempt, state }) => attempt === 1 && state !== "running"),
    ).toMatchObject({ failures: 0, errors: [] });
    expect(await client.keys.get("tokens", { tenant })).toMatchObject({
      used: 15,
      throttledUntil: expect.any(Date),
    });
  },
);
