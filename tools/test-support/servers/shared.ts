import { randomBytes } from "node:crypto";

/** The PostgreSQL server that all tests share. Keep to a schema of your own. */
export const postgresUrl = () => required("EVENKEEL_TEST_DATABASE_URL");

/** The Redis server that all tests share. Keep to a key prefix of your own. */
export const redisUrl = () => required("EVENKEEL_TEST_REDIS_URL");

/** A name for a schema or a key prefix that no other test has. */
export const uniqueName = (prefix = "test") => `${prefix}_${randomBytes(6).toString("hex")}`;

function required(name: string): string {
  const url = process.env[name];
  if (!url) throw new Error(`${name} is not set. Run vitest from the repository's root, or set it.`);
  return url;
}
