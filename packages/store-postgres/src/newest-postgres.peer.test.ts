import { storeContract } from "@evenkeel/contract-tests/store";
import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, createSchemaPool, openStore, startPostgres } from "@evenkeel/test-support";
import pg from "pg";
import { beforeAll, expect, it } from "vitest";
import { openHarness, session } from "./fixtures/sessions.js";
import { dumpSchema } from "./migrations/fixtures/dump-schema.js";
import { expectUnhurriedMigrations } from "./migrations/fixtures/unhurried.js";

let connectionString: string;
let schemas: ReturnType<typeof createSchemaPool>;

beforeAll(async () => {
  const server = await startPostgres({ build: "newest" });
  atTestEnd(() => server.stop());
  connectionString = server.url;
  const admin = new pg.Pool({ connectionString, max: 1 });
  atTestEnd(() => admin.end());
  schemas = createSchemaPool(async (text) => [await admin.query(text)].flat().at(-1).rows);
});

storeContract(async () => {
  const schema = schemas.take();
  atTestEnd(schema.release);
  const store = await openStore({ connectionString, schema: schema.name, logger: silentLogger });
  await schema.migrated();
  return { store };
});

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
