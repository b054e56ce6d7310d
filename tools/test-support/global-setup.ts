import { startPostgres, startRedis } from "./servers.js";

/** Starts the servers that all test files share, unless the environment names some. */
export default async function setup() {
  const { env } = process;
  const postgres = env.EVENKEEL_TEST_DATABASE_URL ? undefined : await startPostgres();
  const redis = env.EVENKEEL_TEST_REDIS_URL ? undefined : await startRedis();
  if (postgres) env.EVENKEEL_TEST_DATABASE_URL = postgres.url;
  if (redis) env.EVENKEEL_TEST_REDIS_URL = redis.url;
  return async () => {
    await Promise.all([postgres?.stop(), redis?.stop()]);
  };
}
