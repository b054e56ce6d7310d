import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { silentLogger } from "@evenkeel/core/kit";
import { until } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { serve, tempFolder } from "../fixtures/command.js";
import { openEmbedded } from "./embedded.js";

test("G1: the embedded database is locked while it runs, and keeps every acknowledged job through kill -9", async () => {
  const folder = tempFolder();
  // What a first start that was killed leaves behind.
  mkdirSync(join(folder, "pgdata"));
  writeFileSync(join(folder, "pgdata/PG_VERSION"), "17\n");
  writeFileSync(join(folder, "creating"), "");

  const first = await serve(["--data-dir", folder]);
  await expect(openEmbedded(folder, silentLogger)).rejects.toThrow("is in use by another evenkeel process");
  const acknowledged = new Map();
  const submitters = Array.from({ length: 4 }, async (_, submitter) => {
    for (let count = 0; count < 200; count++) {
      const input = `${submitter}-${count}`;
      const reply = await first.call("POST /v1/jobs", { name: "a", tenant: "acme", input }).catch(() => {});
      if (!reply) return;
      acknowledged.set(reply.json.id, input);
      if (acknowledged.size === 100) first.child.kill("SIGKILL");
    }
  });
  await Promise.all(submitters);
  expect((await first.child.exited).signal).toBe("SIGKILL");

  const second = await serve([], { EVENKEEL_DATA_DIR: folder });
  const { jobs } = (await second.call("GET /v1/jobs?limit=1000")).json;
  expect(jobs.map(({ id, input }) => [id, input])).toEqual(expect.arrayContaining([...acknowledged]));
  await until(async () => (await second.call("GET /v1/lanes")).json.lanes[0]?.ready === jobs.length);

  second.child.kill("SIGTERM");
  expect(await second.child.exited).toEqual({ code: 0, signal: null });
  for (const line of second.child.output.trim().split("\n")) expect(JSON.parse(line).level).toBe("info");
}, 300_000);
