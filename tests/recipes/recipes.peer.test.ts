import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { atTestEnd, freePort, postgresUrl, repositoryRoot, until } from "@evenkeel/test-support";
import { beforeAll, expect, test, vi } from "vitest";
import { createRole } from "../../packages/store-postgres/src/fixtures/roles.js";
import { openSession } from "../database/stack.js";
import { startCluster } from "../workers/fixtures/cluster.js";
import { createProject, type Project } from "./project.js";

const decorators = { experimentalDecorators: true, emitDecoratorMetadata: true };
let project: Project;
let cluster: Awaited<ReturnType<typeof startCluster>>;
let env: object;

beforeAll(async () => {
  [project, cluster] = await Promise.all([createProject(), startCluster({ lease: "30s" })]);
  env = { EVENKEEL_URL: `grpc://127.0.0.1:${cluster.port}` };
  const compilerOptions = { ...decorators, target: "es2022", module: "nodenext", noCheck: true, types: [] };
  await project.tsc("emit.json", {
    compilerOptions: { ...compilerOptions, outDir: "out" },
    include: ["nest", "tenant"],
  });
});

test("every recipe passes a strict type check", async () => {
  const compilerOptions = { ...decorators, module: "preserve", moduleResolution: "bundler" };
  const config = { extends: join(repositoryRoot, "tsconfig.json"), compilerOptions, exclude: [] };
  expect(await project.tsc("check.json", { ...config, include: ["lib", "app", "nest", "tenant"] })).toBe("");
});

test("Next.js keeps one client while its module is saved again, and submits with it", async () => {
  const recipe = project.read("lib/queue.ts");
  const save = (version) => project.write("lib/queue.ts", `${recipe}export const version = ${version};`);
  save(1);
  project.write(
    "app/api/probe/route.ts",
    `import { queue, version } from "../../../lib/queue";
    export const GET = () => Response.json({ version, clients: (globalThis.seen ??= new Set()).add(queue).size });`,
  );
  // The development server would ask the registry whether it is up to date.
  project.write("offline.cjs", 'globalThis.fetch = async () => { throw new Error("offline"); };');
  const port = await freePort();
  const next = project.start(
    ["../node_modules/next/dist/bin/next", "dev", "-H", "127.0.0.1", "-p", `${port}`],
    {
      ...env,
      NEXT_TELEMETRY_DISABLED: "1",
      NODE_OPTIONS: `--require=${join(project.folder, "offline.cjs")}`,
    },
  );
  const call = async (path, init?) => (await fetch(`http://127.0.0.1:${port}/api/${path}`, init)).json();
  const loaded = (version) =>
    until(async () => (await call("probe")).version === version, {
      timeoutMs: 180_000,
      message: () => next.output,
    });
  await loaded(1);
  save(2);
  await loaded(2);
  expect(await call("probe")).toEqual({ version: 2, clients: 1 });
  const { id } = await call("reports", { method: "POST", body: '{"month":"May"}' });
  expect(await cluster.client.cancel(id)).toMatchObject({ name: "report.render", input: { month: "May" } });
}, 240_000);

test("NestJS injects a service into a handler, and lets a job finish at SIGTERM before the service closes", async () => {
  // The mailer is held until the signal has come, so that the job is running during the shutdown.
  project.write(
    "held.js",
    `import { Mailer } from "./out/nest/mailer.js";
    const { send } = Mailer.prototype;
    Mailer.prototype.send = async function (to) {
      const signalled = new Promise((resolve) => process.once("SIGTERM", () => setTimeout(resolve, 200)));
      console.log("sending");
      return signalled.then(() => send.call(this, to));
    };
    await import("./out/nest/main.js");
    console.log("ready");`,
  );
  const nest = project.start(["held.js"], env);
  const { id } = await cluster.client.submit("welcome", { to: "a@example.com" }, { tenant: "acme" });
  await until(() => /sending/.test(nest.output) && /ready/.test(nest.output), {
    timeoutMs: 50_000,
    message: () => nest.output,
  });
  nest.child.kill("SIGTERM");
  await nest.exited;
  expect(await cluster.client.status(id)).toMatchObject({ attempt: 1, output: "sent to a@example.com" });
});

test("an isolated handler sees only its tenant's rows, and its error reaches Sentry", async (context) => {
  const { schema } = cluster.store;
  const role = await createRole();
  await (await openSession(postgresUrl())).query(`
    set search_path = ${schema}; ${project.read("tenant/schema.sql")}
    grant usage on schema ${schema} to ${role.name}; grant select, insert on documents to ${role.name};
    alter role ${role.name} set search_path = ${schema}`);
  let reports = "";
  const sentry = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    reports += request.headers["content-encoding"] === "gzip" ? gunzipSync(body) : body;
    response.end();
  });
  await once(sentry.listen(0, "127.0.0.1"), "listening");
  atTestEnd(() => void sentry.close());
  vi.stubEnv("DATABASE_URL", role.url);
  vi.stubEnv("SENTRY_DSN", `http://key@127.0.0.1:${sentry.address().port}/1`);
  atTestEnd(() => vi.unstubAllEnvs());

  const { worker, submit, final } = cluster.scope(context);
  await worker({ module: join(project.folder, "out/tenant/handlers.js"), execArgv: [] });
  const add = async (tenant, title) =>
    final(await submit("document.add", { title }, { tenant, maxAttempts: 1 }));
  expect((await add("acme", "plan")).output).toEqual([{ title: "plan" }]);
  expect((await add("globex", "memo")).output).toEqual([{ title: "memo" }]);
  const { id } = await add("acme", null);
  await until(() => reports.includes(id));
  expect(reports).toMatch(/violates not-null.*"tenant":"acme"/s);
});
