import { once } from "node:events";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { startPostgres, startRedis } from "@evenkeel/test-support/servers";
import pg from "pg";
import type { Setting } from "../contenders/contender.js";
import { nextMessage, startChild } from "../processes.js";
import { preparations } from "../trials/trials.js";
import type { Command } from "./command.js";
import { benchFolder, build, findNode, installPeers, serverCommand } from "./programs.js";

/** Starts the servers that all trials share. Each `run` is a new process, on an empty database. */
export async function openLab({ builds, chosen, scale, memorySeconds }: Command) {
  if (builds) build(chosen.some((name) => /^(neighbours|dashboard)\//.test(name)));
  const peersFolder = installPeers();
  const { node, version } = await findNode();
  const [postgres, redis] = await Promise.all([
    startPostgres({ fsync: true, settings: { shared_buffers: "1GB", max_wal_size: "8GB" } }),
    startRedis(),
  ]);
  const admin = new pg.Client({ connectionString: postgres.url });
  await admin.connect();
  const { rows } = await admin.query("show server_version");
  const templates = new Map<string, string>();

  async function run(name: string): Promise<Record<string, number>> {
    if (name in preparations && !templates.has(name)) {
      const template = `prepared_${Date.now()}`;
      await admin.query(`create database ${template}`);
      await runChild(name, template, true);
      templates.set(name, template);
    }
    await admin.query("drop database if exists trial with (force)");
    await admin.query(`create database trial template ${templates.get(name) ?? "template1"}`);
    await Promise.all([admin.query("checkpoint"), redis.restart({ empty: true })]);
    return runChild(name, "trial", false);
  }

  async function runChild(
    name: string,
    database: string,
    prepares: boolean,
  ): Promise<Record<string, number>> {
    const databaseUrl = new URL(database, postgres.url).href;
    const argument: Setting = {
      databaseUrl,
      redisUrl: redis.url,
      peersFolder,
      serverCommand,
      scale,
      memorySeconds,
    };
    const child = startChild(join(benchFolder, "dist/child.js"), { name, argument, prepares }, node);
    const exited = once(child, "exit");
    const limitSeconds =
      prepares || /^(memory|usage)\//.test(name) ? 1_200 + memorySeconds : 180 * Math.max(1, scale);
    const limit = setTimeout(() => child.kill("SIGTERM"), limitSeconds * 1_000);
    try {
      return await nextMessage(child);
    } finally {
      // Asked to end, so that it ends the server that it may have started.
      if (child.connected) child.disconnect();
      await exited;
      clearTimeout(limit);
    }
  }

  return {
    description: `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${version}, PostgreSQL ${rows[0].server_version}`,
    run,
    async close() {
      await admin.end();
      await Promise.all([postgres.stop(), redis.stop()]);
    },
  };
}
