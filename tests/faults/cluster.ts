import { createClient } from "@evenkeel/client";
import { silentLogger } from "@evenkeel/core/kit";
import { createPostgresStore } from "@evenkeel/store-postgres";
import { freePort, startPostgres, startProxy, startRedis, until } from "@evenkeel/test-support/servers";
import pg from "pg";
import { startBalancer } from "./balancer.js";
import { type Code, flagsOf, handlers, Member } from "./member.js";

export const leaseMs = 3_000;
export const preemptAfterMs = 400;
/** Only the last worker takes it, which has too few slots for its tenants. */
export const crowdedQueue = "crowded";

export type Cluster = Awaited<ReturnType<typeof startCluster>>;
export type AtEnd = (cleanup: () => unknown) => void;

/** PostgreSQL, Redis, three replicas and five workers, with a proxy on every link between them. */
export async function startCluster(code: Code, folder: string, atEnd: AtEnd) {
  const owned = <T extends { stop(): unknown }>(server: T) => {
    atEnd(() => server.stop());
    return server;
  };
  const member = (name: string, args: string[], readyText: string) => {
    const created = new Member(name, { code, args, readyText, folder });
    atEnd(() => created.end("SIGKILL"));
    return created;
  };
  const postgres = owned(await startPostgres({ fsync: true }));
  const redis = owned(await startRedis());
  const redisLink = owned(await startProxy(redis.port));

  // The observer's own ways in, which no fault of a link touches.
  const pool = new pg.Pool({ connectionString: postgres.url }).on("error", () => {});
  atEnd(() => pool.end());
  const store = createPostgresStore({ connectionString: postgres.url, logger: silentLogger });
  atEnd(() => store.close());
  await store.migrate();

  async function addReplica(name: string) {
    const port = await freePort();
    const databaseLink = owned(await startProxy(postgres.port));
    const clientLink = owned(await startProxy(port));
    // The way by which the other replicas reach this one while it leads.
    const followerLink = owned(await startProxy(port));
    const advertised = `grpc://127.0.0.1:${followerLink.port}`;
    const client = createClient({ url: `grpc://127.0.0.1:${clientLink.port}`, logger: silentLogger });
    atEnd(() => client.close());
    const flags = flagsOf({
      "database-url": `${databaseLink.route(postgres.url)}?application_name=${name}`,
      "redis-url": redisLink.route(redis.url),
      "grpc-port": port,
      "http-port": 0,
      "advertise-url": advertised,
      lease: `${leaseMs}ms`,
      "preempt-after": `${preemptAfterMs}ms`,
    });
    return {
      port,
      databaseLink,
      clientLink,
      followerLink,
      advertised,
      client,
      process: member(name, ["serve", ...flags], "listening"),
    };
  }
  const replicas = await Promise.all(["replica-0", "replica-1", "replica-2"].map(addReplica));
  const balancer = owned(await startBalancer(replicas.map(({ port }) => port)));

  async function addWorker(isolation: string, index: number) {
    const name = `worker-${index}`;
    const link = owned(await startProxy(balancer.port));
    const isCrowded = index === 4;
    const slots = isCrowded ? 2 : { process: 3, none: 6 }[isolation];
    const prefetches = index % 2 === 1;
    // Its own queue is for probes. At most two long jobs run in each of the two long queues, so a slot stays free.
    const flags = flagsOf({
      url: `grpc://127.0.0.1:${link.port}`,
      queues: isCrowded ? `${name},${crowdedQueue}` : `${name},long-${index % 2},default`,
      slots,
      ...(prefetches && { prefetch: 40 }),
      isolation,
      grace: "500ms",
      "connect-timeout": "2m",
    });
    const process = member(name, ["worker", handlers, ...flags], "working");
    return { isolation, slots, prefetches, link, process };
  }
  const workers = await Promise.all(["process", "process", "none", "none", "none"].map(addWorker));

  const members = [...replicas, ...workers].map(({ process }) => process);
  const revive = () => Promise.all(members.map((process) => process.revive()));
  const sql = async (text: string, values = []) => (await pool.query(text, values)).rows;

  /** The replica that leads, once another follows it. */
  const leader = () =>
    until(
      async () => {
        const [{ urls }] = await sql("select urls from evenkeel.leaders where expires_at > now()");
        return replicas.find((it) => urls.includes(it.advertised) && it.followerLink.connections() > 0);
      },
      { message: "a replica to lead another" },
    );
  return { folder, leader, postgres, redis, redisLink, replicas, workers, members, revive, store, pool, sql };
}
