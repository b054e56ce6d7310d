import { chownSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { libraryEnv } from "./fetch.js";
import { findOrFetch } from "./find-or-fetch.js";
import { freePort } from "./free-port.js";
import { answers, serverOwner } from "./postgres.js";
import { createThrowaway } from "./throwaway.js";

/** Debian's PgBouncer in transaction mode, in front of the server at `target`. */
export async function startPgBouncer(
  target: string,
  { sessions = 5 } = {},
): Promise<{ url: string; stop(): Promise<void> }> {
  const bin = await findOrFetch({ name: "pgbouncer", binaries: ["pgbouncer"], debian: ["pgbouncer"] });
  const { hostname, port: serverPort, pathname, username } = new URL(target);
  const port = await freePort();
  const throwaway = createThrowaway("pgbouncer", "SIGKILL");
  const config = join(throwaway.folder, "pgbouncer.ini");
  // Taking server connections in turn makes each transaction meet another session.
  writeFileSync(
    config,
    `[databases]
pooled = host=${hostname} port=${serverPort} dbname=${pathname.slice(1)} user=${username}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = ${sessions}
server_round_robin = 1
`,
  );
  const owner = serverOwner();
  if (owner.uid && owner.gid) chownSync(throwaway.folder, owner.uid, owner.gid);
  const url = `postgres://${username}@127.0.0.1:${port}/pooled`;
  await throwaway.start(join(bin, "pgbouncer"), [config], { ...owner, env: libraryEnv(bin) }, () =>
    answers(url),
  );
  return { url, stop: throwaway.remove };
}
