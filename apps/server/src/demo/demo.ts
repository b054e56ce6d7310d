import { fork } from "node:child_process";
import { once } from "node:events";
import { EvenkeelError, type Service } from "@evenkeel/core";
import { defaultLogger } from "@evenkeel/core/kit";
import { createDispatcher } from "@evenkeel/dispatcher";
import { openDatabase } from "../database/open-database.js";
import { type Teardown, withTeardown } from "../serve/teardown.js";
import { measureQuietWait, measureShares } from "./measure.js";
import { type DemoReport, judge } from "./report.js";
import { workload } from "./workload.js";

const deadlineMs = 180_000;

/** A dispatcher and real worker processes on a database that is gone afterwards. */
export async function runDemo(databaseUrl: string | undefined, interrupt: AbortSignal): Promise<DemoReport> {
  const abandon = new AbortController();
  const fail = (message: string) => abandon.abort(new EvenkeelError("unavailable", message));
  interrupt.addEventListener("abort", () => fail("The demo was interrupted."));
  if (interrupt.aborted) fail("The demo was interrupted.");
  setTimeout(fail, deadlineMs, `The demo did not finish within ${deadlineMs / 1_000} s.`).unref();
  const { signal } = abandon;

  const { workers, slotsPerWorker } = workload;
  process.stderr.write(
    `Starting a dispatcher and ${workers} worker processes with ${slotsPerWorker} slots each.\n`,
  );
  const { report, stop } = await withTeardown(async (atStop) => {
    const { service, url } = await startDispatcher(databaseUrl, atStop);
    const ready = Array.from({ length: workers }, () => {
      const child = fork(process.argv[1] ?? "", ["demo-worker", url], {
        stdio: ["ignore", "ignore", "inherit", "ipc"],
      });
      const exited = once(child, "exit").finally(() => fail("A worker process ended early."));
      atStop(() => child.kill("SIGKILL") && exited);
      return once(child, "message", { signal });
    });
    await Promise.all(ready);
    return { report: judge(await measureShares(service, signal), await measureQuietWait(service, signal)) };
  }).catch((error) => {
    throw error.name === "AbortError" ? signal.reason : error;
  });
  await stop();
  return report;
}

async function startDispatcher(
  databaseUrl: string | undefined,
  atStop: Teardown,
): Promise<{ service: Service; url: string }> {
  const schema = `evenkeel_demo_${Date.now().toString(36)}_${process.pid}`;
  if (databaseUrl !== undefined) atStop(() => dropSchema(databaseUrl, schema));
  else process.stderr.write("Creating an embedded database in memory, which takes several seconds.\n");
  const { store, close } = await openDatabase({ databaseUrl, schema }, { logger: defaultLogger });
  atStop(close);
  await store.migrate();
  const dispatcher = createDispatcher({ store });
  atStop(() => dispatcher.stop());
  const { url } = await dispatcher.listen({ host: "127.0.0.1", port: 0 });
  return { service: dispatcher.service, url };
}

async function dropSchema(connectionString: string, schema: string): Promise<void> {
  const { default: pg } = await import("pg");
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: 5_000 });
  await client.connect();
  await client
    .query(`drop schema if exists ${client.escapeIdentifier(schema)} cascade`)
    .finally(() => client.end());
}
