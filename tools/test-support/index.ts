export { atTestEnd } from "./cleanup.js";
export { openStore, type TestStore } from "./open-store.js";
export { createSchemaPool } from "./schema-pool.js";
export { spawnTs, startProxy, temporaryFolder } from "./scoped.js";
export {
  buildRelease,
  findOrFetch,
  freePort,
  type KubernetesApi,
  type PostgresOptions,
  type PostgresServer,
  postgresUrl,
  type RedisOptions,
  type RedisServer,
  redisUrl,
  repositoryRoot,
  startKubernetesApi,
  startPgBouncer,
  startPostgres,
  startRedis,
  type TcpProxy,
  type Tool,
  type TsProcess,
  uniqueName,
  until,
} from "./servers.js";
