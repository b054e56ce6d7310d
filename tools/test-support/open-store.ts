import type { Logger, Store, Wakeups } from "@evenkeel/core";
import pg from "pg";
import { atTestEnd } from "./cleanup.js";
import { postgresUrl, uniqueName } from "./servers.js";

export type TestStore = Store & { advanceClock(ms: number): Promise<void>; readonly schema: string };

interface StoreOptions {
  /** The shared server, unless this or `pool` is given. */
  connectionString?: string;
  pool?: pg.Pool;
  /** Another store's schema, to open a second replica. Only a schema made here is dropped. */
  schema?: string;
  poolSize?: number;
  wakeups?: Wakeups;
  logger?: Logger;
}

/** A migrated store in a schema of its own, closed and dropped when the test ends. */
export async function openStore(options: StoreOptions = {}): Promise<TestStore> {
  // Loaded here, so that tests which need no store do not pay for it.
  const { createPostgresStore } = await import("@evenkeel/store-postgres");
  const { connectionString = postgresUrl(), pool, schema = uniqueName("test"), ...rest } = options;
  const store = createPostgresStore({ ...rest, schema, ...(pool ? { pool } : { connectionString }) });
  atTestEnd(async () => {
    await store.close();
    if (options.schema === undefined) await dropSchema(schema);
  });
  await store.migrate();
  return "schema" in store ? (store as TestStore) : Object.assign(store, { schema });
}

// Always on the shared server, which a proxy leads to as well. A private server goes away whole.
async function dropSchema(schema: string): Promise<void> {
  const client = new pg.Client({ connectionString: postgresUrl() });
  await client.connect();
  try {
    // A test may leave a frozen process or an open transaction behind, holding locks.
    await client.query(
      `select pg_terminate_backend(l.pid) from pg_locks l
       join pg_class c on c.oid = l.relation join pg_namespace n on n.oid = c.relnamespace
       where n.nspname = $1 and l.pid <> pg_backend_pid()`,
      [schema],
    );
    await client.query(`drop schema if exists ${client.escapeIdentifier(schema)} cascade`);
  } finally {
    await client.end();
  }
}
