import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, openStore } from "@evenkeel/test-support";
import { expect, it, vi } from "vitest";
import { createDispatcher } from "../index.js";

it("G8: listen loads gRPC before it starts, so that no round holds the scheduler lock meanwhile", async () => {
  const store = await openStore();
  const check = vi.spyOn(store, "check");
  let hadStarted: boolean | undefined;
  vi.doMock("./listener.js", (load) => {
    hadStarted = check.mock.calls.length > 0;
    return load();
  });
  const dispatcher = createDispatcher({ store, logger: silentLogger });
  atTestEnd(() => dispatcher.stop());
  await dispatcher.listen({ port: 0 });
  expect({ hadStarted, isHealthy: dispatcher.isHealthy }).toEqual({ hadStarted: false, isHealthy: true });
});
