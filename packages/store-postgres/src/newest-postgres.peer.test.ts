import { storeContract } from "@evenkeel/contract-tests/store";
import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, openStore, startPostgres } from "@evenkeel/test-support";
import { beforeAll, expect, it } from "vitest";
import { openHarness, session } from "./fixtures/sessions.js";
import { dumpSchema } from "./migrations/fixtures/dump-schema.js";
import { expectUnhurriedMigrations } from "./migrations/fixtures/unhurried.js";

let connectionString: string;

beforeAll(async () => {
  const server = await startPostgres({ build: "newest" });
  atTestEnd(() => server.stop());
  connectionString = server.url;
});

storeContract(async () => ({ store: await openStore({ connectionString, logger: silentLogger }) }));

it("the newest PostgreSQL builds the same schema as the installed one", async () => {
  const [newest, installed] = await Promise.all([openHarness({ connectionString }), openHarness()]);
  expect(await dumpSchema(await session("", connectionString), newest.schema)).toBe(
    await dumpSchema(await session(), installed.schema),
  );
});

it("migrations run free of the role's transaction_timeout", async () => {
  const { schema } = await openHarness({ connectionString });
  await expectUnhurriedMigrations(schema, connectionString, ["transaction_timeout"]);
});
