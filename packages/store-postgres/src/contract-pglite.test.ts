import { PGlite } from "@electric-sql/pglite";
import { storeContract } from "@evenkeel/contract-tests/store";
import { silentLogger } from "@evenkeel/core/kit";
import { uniqueName } from "@evenkeel/test-support";
import { afterAll } from "vitest";
import { createPostgresStore } from "./index.js";

// Starting PGlite takes seconds, so the tests share one, with a schema each.
const pglite = new PGlite();
afterAll(() => pglite.close());

storeContract(async () => {
  const store = createPostgresStore({ pglite, schema: uniqueName("test"), logger: silentLogger });
  await store.migrate();
  return { store, close: store.close };
});
