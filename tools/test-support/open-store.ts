import type { Logger, Store, Wakeups } from "@evenkeel/core";
import pg from "pg";
import { atTestEnd } from "./cleanup.js";
import { createSchemaPool, type RunSql } from "./schema-pool.js";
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

// Always on the shared server, which a proxy leads to as well. A private server goes away whole.
let admin: pg.Pool | undefined;
const sql: RunSql = async (text) => {
  admin ??= new pg.Pool({ connectionString: postgresUrl(), max: 3 }).on("error", () => {});
  return [await admin.query(text)].flat().at(-1)?.rows ?? [];
};
const schemas = createSchemaPool(sql);

/** A migrated store in a schema of its own, closed and cleared away when the test ends. */
export async function openStore(options: StoreOptions = {}): Promise<TestStore> {
  // Loaded here, so that tests which need no store do not pay for it.
  const { createPostgresStore } = await import("@evenkeel/store-postgres");
  const pooled = (options.connectionString ?? options.pool ?? options.schema) ? undefined : schemas.take();
  const {
    connectionString = postgresUrl(),
    pool,
    schema = pooled?.name ?? uniqueName("test"),
    ...rest
  } = options;
  const store = createPostgresStore({ ...rest, schema, ...(pool ? { pool } : { connectionString }) });
  atTestEnd(async () => {
    await store.close();
    if (options.schema !== undefined) return;
    // A test may leave a frozen process or an open transaction behind, holding locks.
    await sql(`
      select pg_terminate_backend(l.pid) from pg_locks l
      join pg_class c on c.oid = l.relation join pg_namespace n on n.oid = c.relnamespace
      where n.nspname = '${schema}' and l.pid <> pg_backend_pid()`);
    await (pooled?.release() ?? sql(`drop schema if exists ${schema} cascade`));
  });
  await store.migrate();
  await pooled?.migrated();
  return "schema" in store ? (store as TestStore) : Object.assign(store, { schema });
}

/** Drops the schemas that were kept for a next test. */
export async function closeSchemas(): Promise<void> {
  await schemas.close();
  await admin?.end();
  admin = undefined;
}
