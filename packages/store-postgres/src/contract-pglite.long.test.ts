import { PGlite } from "@electric-sql/pglite";
import { storeContract } from "@evenkeel/contract-tests/store";
import { silentLogger } from "@evenkeel/core/kit";
import { createSchemaPool } from "@evenkeel/test-support";
import { afterAll } from "vitest";
import { createPostgresStore } from "./index.js";

// Starting PGlite takes seconds, so the tests share one, with a schema each.
const pglite = new PGlite();
const schemas = createSchemaPool(async (text) => (await pglite.exec(text)).at(-1).rows);
afterAll(() => pglite.close());

storeContract(async () => {
  const schema = schemas.take();
  const store = createPostgresStore({ pglite, schema: schema.name, logger: silentLogger });
  await store.migrate();
  await schema.migrated();
  return { store, close: () => store.close().then(schema.release) };
});
