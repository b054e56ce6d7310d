// Nothing here imports vitest, so benchmarks and scripts can use it. The caller stops what it starts.
export { findOrFetch, type Tool } from "./servers/find-or-fetch.js";
export { freePort } from "./servers/free-port.js";
export { installOutside } from "./servers/install-outside.js";
export { type KubernetesApi, startKubernetesApi } from "./servers/kubernetes.js";
export { startNginx } from "./servers/nginx.js";
export { startPgBouncer } from "./servers/pgbouncer.js";
export { type PostgresOptions, type PostgresServer, startPostgres } from "./servers/postgres.js";
export { startProxy, type TcpProxy } from "./servers/proxy.js";
export { type RedisOptions, type RedisServer, startRedis } from "./servers/redis.js";
export { buildRelease } from "./servers/release.js";
export { repositoryRoot } from "./servers/repository.js";
export { postgresUrl, redisUrl, uniqueName } from "./servers/shared.js";
export { spawnTs, type TsProcess } from "./servers/spawn-ts.js";
export { until } from "./servers/until.js";
