import { readFileSync } from "node:fs";
import { createClient } from "@evenkeel/client";
import { limits } from "@evenkeel/core";
import { silentLogger } from "@evenkeel/core/kit";
import { handle } from "@evenkeel/worker";
import { beforeAll, expect, test, vi } from "vitest";
import { startNginx } from "../../tools/test-support/servers.js";
import { startCluster } from "./fixtures/cluster.js";

vi.setConfig({ testTimeout: 300_000 });

let cluster: Awaited<ReturnType<typeof startCluster>>;
beforeAll(async () => {
  cluster = await startCluster({ lease: 30_000 });
});

const handlers = [
  handle("text", ({ input }) => "x".repeat(input)),
  handle("measure", ({ input }) => input.length),
];

async function behindNginx(context, site) {
  const nginx = await startNginx(site);
  context.onTestFinished(() => nginx.stop());
  const scope = cluster.scope(context);
  const logger = { ...silentLogger, warn: vi.fn() };
  /** Runs a job for each length, all at once, and checks that every output arrives whole on its first attempt. */
  async function returnTexts(lengths) {
    const ids = await Promise.all(lengths.map((length) => scope.submit("text", length)));
    await scope.worker({ port: nginx.port, handlers, slots: lengths.length, logger });
    const ended = await Promise.all(ids.map(scope.final));
    expect(ended.map(({ attempt, output }) => [attempt, output?.length])).toEqual(
      lengths.map((length) => [1, length]),
    );
  }
  return { ...scope, nginx, returnTexts, warnings: () => logger.warn.mock.calls.map(([{ error }]) => error) };
}

const withDefaults = (port) =>
  `server { listen 127.0.0.1:${port} http2; location / { grpc_pass grpc://127.0.0.1:${cluster.port}; } }`;

test("behind nginx with its defaults, four results of 400 KB end their jobs, and the log names the cause", async (context) => {
  const { returnTexts, warnings, nginx } = await behindNginx(context, withDefaults);
  await returnTexts([400_000, 400_000, 400_000, 400_000]);
  expect(nginx.errors()).toContain("too large");
  expect(warnings().length).toBeLessThan(5);
  expect(warnings()[0]).toContain("client_max_body_size 0;");
});

test("behind nginx with its defaults, even outputs that no one stream can carry arrive", async (context) => {
  const { returnTexts } = await behindNginx(context, withDefaults);
  await returnTexts([limits.outputBytes - 2, limits.outputBytes - 2, 900_000, 20_000, 10]);
});

test("with the configuration in docs/production.md, no stream is cut and large submits pass", async (context) => {
  const page = readFileSync(new URL("../../docs/production.md", import.meta.url), "utf8");
  const [, documented] = /```nginx\n(.*?)```/s.exec(page);
  const site = (port) =>
    documented
      .replace("listen 7070", `listen 127.0.0.1:${port}`)
      .replace(/10\.0\.0\.\d+:7070/g, `127.0.0.1:${cluster.port}`);
  const { returnTexts, warnings, nginx, tenant, queue } = await behindNginx(context, site);
  await returnTexts(Array(8).fill(900_000));

  const client = createClient({ url: `grpc://127.0.0.1:${nginx.port}` });
  context.onTestFinished(() => client.close());
  const job = { job: "measure", input: "x".repeat(900_000), tenant, queue };
  const submitted = await client.submitMany([job, job, job]);
  expect(await Promise.all(submitted.map(({ id }) => client.result(id)))).toEqual([
    900_000, 900_000, 900_000,
  ]);
  expect([warnings(), nginx.errors().includes("too large")]).toEqual([[], false]);
});
