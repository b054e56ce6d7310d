import type { Logger, Store, Wakeups } from "@evenkeel/core";
import { createPostgresStore } from "@evenkeel/store-postgres";

export interface DatabaseOptions {
  databaseUrl?: string;
  /** Where the embedded database lives when there is no URL. With neither, it is in memory. */
  dataDir?: string;
  schema?: string;
  poolSize?: number;
}

export async function openDatabase(
  { databaseUrl, dataDir, schema, poolSize }: DatabaseOptions,
  parts: { logger: Logger; wakeups?: Wakeups },
): Promise<{ store: Store; close(): Promise<void> }> {
  if (databaseUrl !== undefined) {
    const store = createPostgresStore({ connectionString: databaseUrl, schema, poolSize, ...parts });
    return { store, close: () => store.close() };
  }
  const { openEmbedded } = await import("./embedded.js");
  const { pglite, close } = await openEmbedded(dataDir, parts.logger);
  const store = createPostgresStore({ pglite, schema, ...parts });
  return { store, close: () => store.close().finally(close) };
}
