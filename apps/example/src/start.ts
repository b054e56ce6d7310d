// Runs the server, a worker and some traffic, as three parts of an application would.
import { once } from "node:events";
import { createClient } from "@evenkeel/client";
import { startCommand } from "./command.js";
import { runTraffic } from "./traffic.js";

const stopping = new AbortController();
const stopped = once(stopping.signal, "abort").then(() => undefined);
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stopping.abort());

const commands: ReturnType<typeof startCommand>[] = [];
try {
  await run();
} catch (error) {
  if (!stopping.signal.aborted) fail(error instanceof Error ? error.message : String(error));
}
for (const command of commands.reverse()) await command.stop();

async function run(): Promise<void> {
  console.log("Starting the server and a worker…");
  const server = await start(["serve", "--config", "evenkeel.jsonc"], "listening");
  if (!server?.grpcUrl) return;
  const { grpcUrl: url, httpUrl, database } = server;
  if (!(await start(["worker", "src/handlers.ts", "--url", url, "--slots", "2", "--grace", "5s"], "working")))
    return;

  console.log(`
Evenkeel is running (database: ${database}). Five tenants on five tiers keep the worker busy.

  Dashboard  ${httpUrl}/
  Workers    ${url}

Submit a job, then look at it:

  curl ${httpUrl}/v1/jobs -H 'content-type: application/json' -d '{"name":"text.hash","tenant":"me","input":{"text":"hello"}}'
  curl '${httpUrl}/v1/jobs?tenant=me'

They also share a model's quota of tokens. See each tenant's part of it:

  curl ${httpUrl}/v1/keys/model-tokens

apps/example/README.md goes on from here: a job type of your own, an import with steps, a failure, your own PostgreSQL.
Ctrl-C stops everything.`);

  const client = createClient({ url });
  await Promise.race([runTraffic(client, stopping.signal), stopped]).finally(() => client.close());
}

function start(args: string[], readyMessage: string) {
  const command = startCommand(args, readyMessage);
  commands.push(command);
  command.exited.then(() => stopping.signal.aborted || fail(`\`evenkeel ${args[0]}\` has ended.`));
  return Promise.race([command.ready, stopped]);
}

function fail(message: string): void {
  console.error(`Stopping the example: ${message}`);
  process.exitCode = 1;
  stopping.abort();
}
