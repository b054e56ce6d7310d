import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { atTestEnd, postgresUrl, repositoryRoot, uniqueName } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { run } from "../../apps/server/src/fixtures/command.js";
import { readWorkspace } from "../../tools/checks/workspace.js";
import { openSession } from "../database/stack.js";
import { exportedNames } from "./exported-names.js";
import { released, releaseRoot, startReplica } from "./released.js";

const execute = promisify(execFile);

/** `samples` show that the release's list was read properly, since an empty one would always be kept. */
function expectKept(before: Iterable<string>, now: Iterable<string>, samples: string[]) {
  const [wanted, kept] = [new Set(before), new Set(now)];
  expect(samples.filter((name) => !wanted.has(name))).toEqual([]);
  expect([...wanted].filter((name) => !kept.has(name))).toEqual([]);
}

it("every released package still has each of its entries", () => {
  const entriesIn = (root) =>
    readWorkspace(root).flatMap(({ manifest: { name, exports = {} } }) =>
      Object.keys(exports).map((path) => name + path.slice(1)),
    );
  expectKept(entriesIn(releaseRoot), entriesIn(repositoryRoot), ["@evenkeel/protocol/proto/*"]);
});

it("every released value and type is still exported, with its members and options", () => {
  expectKept(exportedNames(releaseRoot), exportedNames(repositoryRoot), [
    "@evenkeel/client: createClient().tenants.set(1).cap",
    "@evenkeel/core: type Store.rounds.run",
    '@evenkeel/core: EvenkeelError().code = "outcome_unknown"',
    "@evenkeel/core/kit: silentLogger",
    "@evenkeel/worker: createWorker(0).slots",
  ]);
});

it("every released command still has each of its flags", async () => {
  const bin = join(releaseRoot, "apps/server/bin/evenkeel.js");
  const [before, now] = [[], []];
  async function compare(command: string[]) {
    const args = [...command, "--help"];
    const helps = await Promise.all([execute(process.execPath, [bin, ...args]), run(args)]);
    const [old, current] = helps.map(({ stdout }) => readHelp(stdout));
    before.push(...old.names);
    now.push(...current.names);
    for (const name of old.commands) await compare([...command, name]);
  }
  await compare([]);
  expectKept(before, now, ["evenkeel serve --lease <>", "evenkeel serve --no-migrate", "evenkeel jobs list"]);
});

function readHelp(text: string) {
  const [, command] = text.match(/^Usage: ([a-z -]+?)(?: [[<]|\||$)/m);
  const terms = (heading) => text.split("\n\n").find((part) => part.startsWith(heading)) ?? "";
  const flags = [...text.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)( <)?/gm)].flatMap(([, short, long, value]) =>
    [short, long].filter(Boolean).map((flag) => `${command} ${flag}${value ? " <>" : ""}`),
  );
  const commands = [...terms("Commands:").matchAll(/^ {2}(?!help)([\w-]+)/gm)].map(([, name]) => name);
  return { names: [command, ...flags], commands };
}

it("every released route is still served, with its parameters and the fields of its request and replies", async () => {
  const schema = uniqueName("routes");
  const session = await openSession(postgresUrl());
  atTestEnd(() => session.query(`drop schema if exists ${schema} cascade`));
  async function routesOf(code) {
    const replica = await startReplica("replica", code, { "database-url": postgresUrl(), schema });
    const document = await (await replica.get("/openapi.json")).json();
    await replica.process.end("SIGTERM");
    return namesIn(document);
  }
  expectKept(await routesOf(released), await routesOf("sources"), [
    "post /v1/jobs body.idempotencyKey",
    "get /v1/jobs query tenant",
    'get /v1/jobs/{id} 200.state = "blocked"',
    "get /readyz",
  ]);
});

function* namesIn({ paths, components }) {
  function* fieldsOf(path, schema, within = []) {
    if (!schema || within.includes(schema)) return;
    yield path;
    const { $ref, items, properties = {}, anyOf = [], oneOf = [], allOf = [] } = schema;
    for (const value of [schema.enum ?? [], schema.const ?? []].flat())
      yield `${path} = ${JSON.stringify(value)}`;
    for (const part of [components.schemas[$ref?.split("/").at(-1)], items, ...anyOf, ...oneOf, ...allOf]) {
      yield* fieldsOf(path, part, [...within, schema]);
    }
    for (const [name, field] of Object.entries(properties)) {
      yield* fieldsOf(`${path}.${name}`, field, [...within, schema]);
    }
  }
  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, { parameters = [], requestBody, responses }] of Object.entries(methods)) {
      const route = `${method} ${path}`;
      yield route;
      for (const { in: place, name, schema } of parameters)
        yield* fieldsOf(`${route} ${place} ${name}`, schema);
      for (const [name, message] of Object.entries({ body: requestBody, ...responses })) {
        for (const { schema } of Object.values(message?.content ?? {}))
          yield* fieldsOf(`${route} ${name}`, schema);
      }
    }
  }
}

it("buf finds no change to the .proto files that would break a released program", async () => {
  const [now, before] = [repositoryRoot, releaseRoot].map((root) => join(root, "packages/protocol"));
  const buf = join(repositoryRoot, "node_modules/.bin/buf");
  const outcome = await execute(buf, ["breaking", now, "--against", before]).catch((failure) => failure);
  expect(outcome).toEqual({ stdout: "", stderr: "" });
});
