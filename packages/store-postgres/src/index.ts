export { fromDrizzle, fromKnex, fromKysely, fromPrisma } from "./adapters/adapters.js";
export { createPostgresStore, type PostgresStore } from "./create-store.js";
export type { PostgresStoreOptions } from "./options.js";
