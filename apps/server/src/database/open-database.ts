import { EvenkeelError, type Logger, type Store, type Wakeups } from "@evenkeel/core";
import { hasCode } from "@evenkeel/core/kit";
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
    try {
      const store = createPostgresStore({ connectionString: databaseUrl, schema, poolSize, ...parts });
      return { store, close: () => store.close() };
    } catch (error) {
      if (!hasCode(error, "invalid_config")) throw error;
      const message = error.message
        .replace("connectionString", "--database-url")
        .replace("poolSize", "--pool-size");
      throw new EvenkeelError("invalid_config", message);
    }
  }
  const { openEmbedded } = await import("./embedded.js");
  const { pglite, close } = await openEmbedded(dataDir, parts.logger);
  const store = createPostgresStore({ pglite, schema, ...parts });
  return { store, close: () => store.close().finally(close) };
}
