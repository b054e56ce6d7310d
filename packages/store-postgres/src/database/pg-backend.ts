import type { PgConnection } from "./pg-connection.js";

const known = new WeakMap<object, boolean>();

/** The process of PostgreSQL that serves the connection just now. */
export async function backendOf(connection: PgConnection, patienceMs: number): Promise<number | undefined> {
  const text = "select pg_backend_pid() as pid";
  return (await connection.run<{ pid: number }>(text, undefined, [], patienceMs))[0]?.pid;
}

/** Whether no pooler is in between. One makes up the process id that it tells its clients. */
export async function isDirect(connection: PgConnection, patienceMs: number): Promise<boolean> {
  const { client } = connection;
  const direct =
    known.get(client) ?? (await backendOf(connection, patienceMs)) === Reflect.get(client, "processID");
  known.set(client, direct);
  return direct;
}
