import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { findOrFetch, temporaryFolder } from "@evenkeel/test-support";
import { beforeAll, expect, test } from "vitest";
import { parseAllDocuments } from "yaml";

// Both commands only read files: they need no engine and no cluster.
const bin = {};
beforeAll(async () => {
  // Debian's docker-compose is the old Python one, which predates this file format.
  bin["docker-compose"] = await findOrFetch({
    name: "docker-compose",
    binaries: ["docker-compose"],
    conda: "docker-compose",
    installed: false,
  });
  bin.kubectl = await findOrFetch({
    name: "kubectl",
    binaries: ["kubectl"],
    conda: "kubernetes-client",
    installed: false,
  });
});

const run = (name, args, env = {}) =>
  execFileSync(join(bin[name], name), args, {
    cwd: import.meta.dirname,
    env,
    encoding: "utf8",
    stdio: "pipe",
  });

test("Compose accepts the file, and refuses it without the secrets", () => {
  const args = ["--env-file", "/dev/null", "config", "--format", "json"];
  const env = { POSTGRES_PASSWORD: "p", ADMIN_TOKEN: "a", CLIENT_TOKEN: "c", WORKER_TOKEN: "w" };
  const { services } = JSON.parse(run("docker-compose", args, env));
  expect(services["dispatcher-2"].environment.EVENKEEL_DATABASE_URL).toBe(
    "postgres://evenkeel:p@postgres/evenkeel",
  );
  expect(() => run("docker-compose", args)).toThrow("see README.md");
});

test("Compose passes on settings from .env and the shell, and gives a worker no other role's secret", () => {
  const file = join(temporaryFolder(), ".env");
  writeFileSync(
    file,
    "POSTGRES_PASSWORD=p\nADMIN_TOKEN=a\nCLIENT_TOKEN=c\nWORKER_TOKEN=w\nEVENKEEL_REDIS_SINK=false\n",
  );
  const args = ["--env-file", file, "config", "--format", "json"];
  const { services } = JSON.parse(run("docker-compose", args, { EVENKEEL_SLOTS: "2" }));
  expect(services["dispatcher-2"].environment).toMatchObject({
    EVENKEEL_REDIS_SINK: "false",
    EVENKEEL_LEASE: null,
  });
  expect(services["worker-md"].environment.EVENKEEL_SLOTS).toBe("2");
  expect(services["worker-md"].environment).not.toHaveProperty("ADMIN_TOKEN");
});

test("kustomize names the images and mounts the generated config", () => {
  const objects = parseAllDocuments(run("kubectl", ["kustomize", "."])).map((document) => document.toJS());
  const pods = objects.filter(({ kind }) => kind === "Deployment").map(({ spec }) => spec.template.spec);
  expect(pods.map((pod) => pod.containers[0].image)).toEqual(
    Array(4).fill(expect.stringMatching(/\/evenkeel.*:\d/)),
  );
  expect(pods[0].volumes[0].configMap.name).toBe(
    objects.find(({ kind }) => kind === "ConfigMap").metadata.name,
  );
});
