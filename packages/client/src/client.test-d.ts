import { expectTypeOf, it } from "vitest";
import { z } from "zod";
import { createClient, defineJob, type Size, type TenantSettings, type TierSettings } from "./index.js";

// The compiler is the test: a @ts-expect-error on a line that compiles is itself an error.

const client = createClient({ url: "grpc://127.0.0.1:7070" });
const render = defineJob("render", {
  input: z.object({ id: z.string(), pages: z.number().default(1) }),
  output: z.object({ url: z.string() }),
  lock: (input) => input.pages.toFixed(),
  concurrency: { key: (input) => input.id, limit: 2 },
});
const ping = defineJob("ping");
const mail = defineJob<{ to: string }>("mail", { idempotencyKey: (input) => input.to });
const tenant = "acme";

it("a key and its units may come from the input, and a limit may not", () => {
  const input = z.object({ id: z.string() });
  const quota = { key: "k", limit: 2, per: "1m" } as const;
  defineJob("x", {
    input,
    rateLimits: [quota, { key: ({ id }) => id, limit: 2, per: "1s", units: ({ id }) => id.length }],
    concurrency: [{ key: ({ id }) => id, limit: 2 }],
  });
  // @ts-expect-error Units are a number.
  defineJob("x", { input, rateLimits: [{ ...quota, units: () => "many" }] });
  // @ts-expect-error A limit is fixed.
  defineJob("x", { input, rateLimits: [{ ...quota, limit: () => 2 }] });
  // @ts-expect-error Only a definition has an input to derive from.
  client.submit(ping, undefined, { tenant, rateLimits: [{ ...quota, units: () => 2 }] });
});

it("an id carries its output type", async () => {
  const { id } = await client.submit(render, { id: "r" }, { tenant });
  expectTypeOf(await client.result(id)).toEqualTypeOf<{ url: string }>();
  expectTypeOf((await client.status(id)).output).toEqualTypeOf<{ url: string } | null>();
  expectTypeOf(await client.result("from a database")).toBeUnknown();
  expectTypeOf(id).toExtend<string>();

  const [first, second] = await client.submitMany([
    { job: render, input: { id: "r" }, tenant },
    { job: ping, tenant },
    { job: "by name", input: 1, tenant },
  ]);
  expectTypeOf(await client.result(first.id)).toEqualTypeOf<{ url: string }>();
  expectTypeOf(await client.result(second.id)).toBeUnknown();

  const many = await client.submitMany(["a", "b"].map((id) => ({ job: render, input: { id }, tenant })));
  for (const each of many) expectTypeOf(await client.result(each.id)).toEqualTypeOf<{ url: string }>();
});

it("an id carries its input type, and ids of jobs with different inputs still mix", async () => {
  const { id } = await client.submit(mail, { to: "a" }, { tenant });
  expectTypeOf((await client.status(id)).input).toEqualTypeOf<{ to: string }>();
  const [first] = await client.submitMany([{ job: render, input: { id: "r" }, tenant }]);
  expectTypeOf((await client.cancel(first.id)).input).toEqualTypeOf<{
    id: string;
    pages?: number | undefined;
  }>();
  expectTypeOf((await client.status("from a database")).input).toBeUnknown();
  [id].push((await client.submit(defineJob<number>("count"), 1, { tenant })).id);
});

it("the types of a client's arguments can be named", () => {
  const size: Size = "md";
  const own: Partial<TenantSettings> = { cap: 1 };
  const shared: Partial<TierSettings> = { weight: 2 };
  client.submit(ping, null, { tenant, size });
  client.tenants.set(tenant, own);
  client.tiers.set("gold", shared);
});

it("a wrong input does not compile", () => {
  // @ts-expect-error
  client.submit(render, { id: 1 }, { tenant });
  // @ts-expect-error
  client.submit(render, undefined, { tenant });
  // @ts-expect-error
  client.submit(mail, { too: "a" }, { tenant });
  // @ts-expect-error
  client.submitMany([{ job: render, input: { to: "a" }, tenant }]);
  // @ts-expect-error
  client.submitMany([{ job: render, tenant }]);
  // @ts-expect-error
  client.submitMany([1, 2].map((id) => ({ job: render, input: { id }, tenant })));
  client.submitMany([
    { job: mail, input: { to: "a" }, tenant },
    // @ts-expect-error
    { job: render, input: { to: "a" }, tenant },
  ]);
  client.schedules.set({ tenant, key: "k", cron: "* * * * *", job: render, input: { id: "r" } });
  // @ts-expect-error
  client.schedules.set({ tenant, key: "k", cron: "* * * * *", job: render, input: { id: 1 } });
  // @ts-expect-error
  defineJob("keyed", { input: z.object({ id: z.string() }), lock: (input) => input.missing });
});

it("a missing tenant does not compile", () => {
  // @ts-expect-error
  client.submit(render, { id: "r" }, {});
  // @ts-expect-error
  client.submit(render, { id: "r" });
  // @ts-expect-error
  client.submitMany([{ job: ping }]);
});

it("a duration with no unit does not compile", () => {
  client.submit(ping, null, { tenant, delay: "30s", timeout: 30_000 });
  // @ts-expect-error
  client.submit(ping, null, { tenant, delay: "30" });
  // @ts-expect-error
  client.result("id", { timeout: "1 minute" });
  // @ts-expect-error
  client.tenants.set(tenant, { rate: { limit: 1, per: "60" } });
  // @ts-expect-error
  defineJob("slow", { timeout: "10" });
});

it("a client has one route", () => {
  // @ts-expect-error
  createClient({});
});

it("a schedule's single concurrency key reads without narrowing", async () => {
  const schedule = await client.schedules.get(tenant, "nightly");
  expectTypeOf(schedule?.concurrency?.key).toEqualTypeOf<string | undefined>();
  await client.submit(ping, undefined, { tenant, concurrency: [{ key: "a", limit: 1 }] });
});
