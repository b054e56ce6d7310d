import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  freePort,
  openStore,
  postgresUrl,
  redisUrl,
  repositoryRoot,
  spawnTs,
  uniqueName,
  until,
} from "@evenkeel/test-support";
import { beforeAll, expect, test } from "vitest";
import { parse, parseAllDocuments } from "yaml";

const here = import.meta.dirname;
const read = (file) => readFileSync(join(here, file), "utf8");
const compose = parse(read("compose.yaml"), { merge: true });
const manifests = parse(read("kustomization.yaml")).resources.flatMap((file) =>
  parseAllDocuments(read(file)).map((document) => document.toJS()),
);
const ofKind = (kind) => manifests.filter((manifest) => manifest.kind === kind);

const secrets = {
  ADMIN_TOKEN: uniqueName("admin"),
  CLIENT_TOKEN: uniqueName("client"),
  WORKER_TOKEN: uniqueName("worker"),
};

/** Evenkeel's containers on each platform, in one shape. */
const platforms = {
  Compose: Object.values(compose.services)
    .filter((service) => service.build)
    .map(({ command, environment, healthcheck, mem_limit, stop_grace_period }) => {
      const probe = new URL(healthcheck.test.at(-1).match(/http:[^']+/)[0]);
      const env = Object.entries(environment).map(([name, value]) => [
        name,
        (value ?? "").replace(/\$\{(\w+)[^}]*\}/, (_, key) => secrets[key]),
      ]);
      const probes = [{ path: probe.pathname, port: Number(probe.port) }];
      return {
        args: command,
        env: Object.fromEntries(env),
        probes,
        memory: mem_limit,
        killAfter: stop_grace_period,
      };
    }),
  Kubernetes: ofKind("Deployment").map(({ spec: { template } }) => {
    const [{ args, env, ports, resources, startupProbe, livenessProbe, readinessProbe }] =
      template.spec.containers;
    return {
      args,
      env: Object.fromEntries(env.map((it) => [it.name, it.value ?? secrets[it.valueFrom.secretKeyRef.key]])),
      probes: [startupProbe, livenessProbe, readinessProbe]
        .filter(Boolean)
        .map(({ httpGet: { path, port } }) => ({
          path,
          port: ports.find(({ name }) => name === port).containerPort,
        })),
      memory: resources.limits.memory,
      killAfter: template.spec.terminationGracePeriodSeconds,
    };
  }),
};

const evenkeel = (args, env = {}) =>
  spawnTs("apps/server/src/main.ts", args, { env, cwd: join(repositoryRoot, "apps/example") });

const help = {};
beforeAll(async () => {
  for (const command of ["serve", "worker"]) {
    const child = evenkeel([command, "--help"]);
    await child.exited;
    help[command] = child.stdoutText.replace(/\s+/g, " ");
  }
});
const defaultOf = (command, flag) => Number(help[command].match(`${flag} <.*?default: (\\d+)`)[1]);

/** One for each flag. `--no-migrate` has two: EVENKEEL_NO_MIGRATE and EVENKEEL_MIGRATE. */
const variablesOf = (command) =>
  help[command]
    .match(/(?<= --)[a-z-]+(?= )/g)
    .map((flag) => `EVENKEEL_${flag.toUpperCase().replaceAll("-", "_")}`)
    .flatMap((name) => [name, name.replace("_NO_", "_")]);

test("Compose passes on the variable of every flag that its other lines do not depend on", () => {
  // Addresses, files that would need a mount, running with no tokens, and the size, which each service gives.
  const tied =
    /^EVENKEEL_(HELP|(PROBE_)?HOST|\w+_(PORT|URL)|DATA_DIR|TLS_\w+|ALLOW_UNAUTHENTICATED|ALLOWED_HOSTS|SIZE)$/;
  for (const { args, env } of platforms.Compose) {
    const missing = variablesOf(args[0]).filter((name) => !(name in env) && !tied.test(name));
    expect(missing, "add these to compose.yaml").toEqual([]);
  }
});

test("the kustomization lists every manifest", () => {
  const files = readdirSync(join(here, "kubernetes")).map((file) => `kubernetes/${file}`);
  expect(parse(read("kustomization.yaml")).resources.toSorted()).toEqual(files.toSorted());
});

test("the image and the Service expose the server's default ports", () => {
  const ports = [defaultOf("serve", "--grpc-port"), defaultOf("serve", "--http-port")];
  expect(read("Dockerfile")).toContain(`EXPOSE ${ports.join(" ")}\n`);
  expect(ofKind("Service")[0].spec.ports.map(({ port }) => port)).toEqual(ports);
  expect(
    ofKind("Deployment")[0].spec.template.spec.containers[0].ports.map((it) => it.containerPort),
  ).toEqual(ports);
});

test.each(Object.keys(platforms))(
  "%s: variables, ports, memory and grace agree with the command",
  (platform) => {
    const sizes = [];
    for (const { args, env, probes, memory, killAfter } of platforms[platform]) {
      const [command] = args;
      for (const name of Object.keys(env).filter((name) => name.startsWith("EVENKEEL_"))) {
        expect(variablesOf(command)).toContain(name);
      }
      const port = command === "serve" ? defaultOf("serve", "--http-port") : Number(env.EVENKEEL_PROBE_PORT);
      for (const probe of probes) expect(probe.port).toBe(port);
      if (command === "serve") continue;
      const size = args[args.indexOf("--size") + 1];
      sizes.push(size);
      expect(Number(new URL(env.EVENKEEL_URL).port)).toBe(defaultOf("serve", "--grpc-port"));
      expect(Number.parseInt(memory, 10)).toBe(defaultOf("worker", `--memory-${size}`) * 1024 + 512);
      expect(Number.parseInt(killAfter, 10)).toBeGreaterThan(Number.parseInt(env.EVENKEEL_GRACE, 10));
    }
    expect(sizes).toEqual(["sm", "md", "lg"]);
  },
);

test.each(Object.keys(platforms))(
  "%s: its dispatcher and worker pass their probes and run a job",
  { timeout: 120_000 },
  async (platform) => {
    const [dispatcher, worker] = [platforms[platform][0], platforms[platform].at(-1)];
    const [grpcPort, httpPort, probePort] = [await freePort(), await freePort(), await freePort()];
    const passesProbes = async ({ probes }, port, child) => {
      for (const { path } of probes) {
        await until(async () => (await fetch(`http://127.0.0.1:${port}${path}`)).ok, {
          message: () => child.output,
        });
      }
    };
    const call = (path, token, init = {}) =>
      fetch(`http://127.0.0.1:${httpPort}${path}`, {
        ...init,
        headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
      });

    // Only addresses and paths differ from the files.
    const { schema } = await openStore();
    const server = evenkeel(dispatcher.args, {
      ...dispatcher.env,
      EVENKEEL_DATABASE_URL: postgresUrl(),
      EVENKEEL_SCHEMA: schema,
      EVENKEEL_REDIS_URL: redisUrl(),
      EVENKEEL_REDIS_PREFIX: `${schema}:`,
      EVENKEEL_CONFIG: dispatcher.env.EVENKEEL_CONFIG.replace("/etc/evenkeel", here),
      EVENKEEL_GRPC_PORT: String(grpcPort),
      EVENKEEL_HTTP_PORT: String(httpPort),
    });
    await passesProbes(dispatcher, httpPort, server);
    const body = JSON.stringify({ name: "text.hash", tenant: "acme", size: "lg", input: { text: "a" } });
    const { id } = await (await call("/v1/jobs", secrets.CLIENT_TOKEN, { method: "POST", body })).json();

    if (platform === "Kubernetes") {
      const { query } = ofKind("ScaledObject").at(-1).spec.triggers[0].metadata;
      const [runnable, running] = query.match(/evenkeel_\w+\{.*?\}/g);
      const scrape = async () => (await call("/metrics")).text();
      await until(async () => (await scrape()).includes(`${runnable} 1\n`));
      expect(await scrape()).toContain(`${running} 0\n`);
      expect(await scrape()).toContain(`\n${query.match(/(\w+)\) == 1/)[1]} 1\n`);

      // With no md worker alive, a job that outgrows sm must show as the demand that starts one.
      const url = `grpc://127.0.0.1:${grpcPort}`;
      const module = join(repositoryRoot, "tests/workers/fixtures/handlers.ts");
      evenkeel(["worker", module, "--memory-sm", "280MB"], {
        EVENKEEL_URL: url,
        EVENKEEL_TOKEN: secrets.WORKER_TOKEN,
      });
      const hungry = JSON.stringify({ name: "allocate", tenant: "acme", input: 300 });
      await call("/v1/jobs", secrets.CLIENT_TOKEN, { method: "POST", body: hungry });
      const [demand] = ofKind("ScaledObject")[1].spec.triggers[0].metadata.query.match(/evenkeel_\w+\{.*?\}/);
      expect(demand).toContain('size="md"');
      await until(async () => (await scrape()).includes(`${demand} 1\n`), { timeoutMs: 60_000 });
    }

    const child = evenkeel(worker.args, {
      ...worker.env,
      EVENKEEL_URL: `grpc://127.0.0.1:${grpcPort}`,
      EVENKEEL_PROBE_HOST: "127.0.0.1",
      EVENKEEL_PROBE_PORT: String(probePort),
    });
    await passesProbes(worker, probePort, child);
    const status = async () => (await call(`/v1/jobs/${id}`, secrets.ADMIN_TOKEN)).json();
    await until(async () => (await status()).state === "succeeded", { message: () => child.output });
    child.kill("SIGTERM");
    expect(await child.exited).toMatchObject({ code: 0 });
  },
);

test("each KEDA rule scales the Deployment of the size that it measures", () => {
  const workers = ofKind("Deployment").slice(1);
  expect(
    ofKind("ScaledObject").map(({ spec }) => [
      spec.scaleTargetRef.name,
      ...new Set(spec.triggers[0].metadata.query.match(/(?<=size=")\w+/g)),
    ]),
  ).toEqual(
    workers.map(({ metadata, spec }) => [metadata.name, spec.template.spec.containers[0].args.at(-1)]),
  );
});

test("the dispatcher is told of every lane that KEDA scales to zero", () => {
  const lanes = ofKind("ScaledObject")
    .filter(({ spec }) => spec.minReplicaCount === 0)
    .map(({ spec }) =>
      spec.triggers[0].metadata.query
        .match(/queue="(\w+)",size="(\w+)"/)
        .slice(1)
        .join(":"),
    );
  expect(platforms.Kubernetes[0].env.EVENKEEL_ON_DEMAND.split(",")).toEqual(lanes);
});
