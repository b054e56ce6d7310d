import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, openStore, postgresUrl, startProxy, until } from "@evenkeel/test-support";
import { credentials, makeClientConstructor } from "@grpc/grpc-js";
import { service as healthService } from "grpc-health-check";
import { expect, test, vi } from "vitest";
import { startRig } from "../fixtures/rig.js";
import { createDispatcher } from "../index.js";

test("health follows the database, and says when the dispatcher stops", async () => {
  const proxy = await startProxy(Number(new URL(postgresUrl()).port));
  const store = await openStore({ connectionString: proxy.route(postgresUrl()), logger: silentLogger });
  const { address, dispatcher } = await startRig({ store, route: "gRPC", pollInterval: "50ms" });
  const Health = makeClientConstructor(healthService, "Health");
  const client = new Health(`127.0.0.1:${address.port}`, credentials.createInsecure());
  atTestEnd(() => client.close());
  const seen = [];
  client
    .watch({ service: "" })
    .on("data", ({ status }) => seen.push(status))
    .on("error", () => {});

  await until(() => seen.length === 1);
  proxy.cut();
  await until(() => seen.length === 2);
  proxy.heal();
  await until(() => seen.length === 3);
  await dispatcher.stop();

  await until(() => seen.length === 4);
  expect(seen).toEqual(["SERVING", "NOT_SERVING", "SERVING", "NOT_SERVING"]);
});

test("a taken port is one clear error, and a stop frees it", async () => {
  const { address, dispatcher, store } = await startRig({ route: "gRPC" });
  expect(address).toEqual({ host: "127.0.0.1", port: address.port, url: `grpc://127.0.0.1:${address.port}` });
  const second = createDispatcher({ store });
  atTestEnd(() => second.stop());
  const printed = vi.spyOn(console, "error");
  atTestEnd(() => printed.mockRestore());

  await expect(second.listen({ port: address.port })).rejects.toMatchObject({
    code: "invalid_config",
    field: "port",
    message: expect.stringContaining(`${address.port} on 127.0.0.1 is already in use`),
  });
  expect(printed).not.toHaveBeenCalled();

  await dispatcher.stop();
  expect(await second.listen({ port: address.port })).toEqual(address);
});
