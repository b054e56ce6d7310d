import { fileURLToPath } from "node:url";
import { createClient } from "@evenkeel/client";
import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, openStore, postgresUrl } from "@evenkeel/test-support";
import { beforeAll, expect, test } from "vitest";
import { serve, tempFile } from "../fixtures/command.js";
import { runHere } from "../fixtures/in-process.js";
import { invoice } from "../fixtures/jobs.js";
import { loadDefinitions } from "./load-definitions.js";

const nightly = { tenant: "acme", key: "nightly", name: "invoice", cron: "0 0 1 1 *", input: { id: "N" } };
let server: Awaited<ReturnType<typeof serve>>;
let client: ReturnType<typeof createClient>;
beforeAll(async () => {
  const { schema } = await openStore();
  server = await serve([
    ...["--database-url", postgresUrl(), "--schema", schema],
    ...["--jobs", fileURLToPath(new URL("../fixtures/jobs.ts", import.meta.url))],
    ...["--config", tempFile("evenkeel.json", { schedules: [nightly] })],
  ]);
  client = createClient({ url: server.grpcUrl });
  atTestEnd(() => client.close());
}, 150_000);

const command = (line) => runHere(...line.split(" "), "--json", "--url", server.grpcUrl);

const routes = {
  HTTP: async (input, options) =>
    (await server.call("POST /v1/jobs", { name: "invoice", input, ...options })).json,
  gRPC: (input, options) => client.submit("invoice", input, options).catch((error) => error),
  async "the command"(input, { tenant, queue }) {
    const { stdout, stderr } = await command(
      `jobs submit invoice --input ${JSON.stringify(input)} --tenant ${tenant}${queue ? ` --queue ${queue}` : ""}`,
    );
    return stdout ? JSON.parse(stdout) : { field: /input\.\w+/.exec(stderr)?.[0] };
  },
};

test.each(Object.entries(routes))(
  "by name over %s, a definition's schema, keys and defaults apply",
  async (route, submit) => {
    const tenant = route.replace(" ", "-");
    const { id } = await submit({ id: "A" }, { tenant });
    expect(await client.status(id)).toMatchObject({
      queue: "mail",
      maxAttempts: 9,
      state: "scheduled",
      input: { id: "A" },
    });
    expect(await submit({ id: "a" }, { tenant })).toEqual({ id, outcome: "duplicate" });
    expect(await client.submit(invoice, { id: "a" }, { tenant })).toEqual({ id, outcome: "duplicate" });
    expect(await submit({ id: 7 }, { tenant })).toMatchObject({ field: "input.id" });
    // What the submit gives wins, even where that is the usual default.
    expect((await client.status((await submit({ id: "b" }, { tenant, queue: "default" })).id)).queue).toBe(
      "default",
    );
  },
);

test("a schedule gets its definition's options, but not those that would let it fire only once", async () => {
  const { name: job, ...rest } = nightly;
  await client.schedules.set({ ...rest, job, key: "by-grpc" });
  for (const key of ["nightly", "by-grpc"]) {
    expect(await client.schedules.get("acme", key)).toMatchObject({
      queue: "mail",
      maxAttempts: 9,
      lock: { key: "n" },
    });
  }
  await expect(client.schedules.set({ ...rest, job, input: {} })).rejects.toMatchObject({
    field: "input.id",
  });
});

test("a batch with an input that its definition cannot use stores nothing, and an undefined name passes", async () => {
  const tenant = "batch";
  const other = { job: "other", tenant };
  await expect(client.submitMany([other, { job: "untyped", tenant, input: {} }])).rejects.toMatchObject({
    code: "invalid_input",
    field: "jobs[1].input",
  });
  await client.submitMany([other, { job: "invoice", tenant, input: { id: "c" }, runAt: new Date(0) }]);
  expect(await client.jobs.count({ tenant, state: "ready" })).toBe(2);
});

const defined = 'Object.freeze({ name: "a", defaults: {} })';

test.each([
  ["export const limit = 3;", "exports no job definition"],
  [`export const a = ${defined}, b = { nested: ${defined} };`, 'The job "a" is defined twice'],
  ['throw new Error("no database");', "no database"],
])("the module %s is refused", async (source, why) => {
  await expect(loadDefinitions(tempFile("jobs.mjs", source), silentLogger)).rejects.toMatchObject({
    code: "invalid_config",
    message: expect.stringContaining(why),
  });
});
