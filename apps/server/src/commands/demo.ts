import type { Command } from "commander";
import { flag, jsonFlag, withFlags } from "../cli/flags.js";
import { print } from "../cli/output.js";
import { stopSignal } from "../cli/stop-signal.js";

export function addDemoCommand(program: Command): void {
  withFlags(
    program.command("demo").description("measure how five tiers share real workers"),
    [
      flag("--database-url <url>", "use a temporary schema in this PostgreSQL, not an embedded database"),
      jsonFlag(),
    ],
    ["demo"],
  ).action(async (options: { databaseUrl?: string; json?: boolean }) => {
    const { signal } = stopSignal();
    const [{ runDemo }, { describeReport }] = await Promise.all([
      import("../demo/demo.js"),
      import("../demo/report.js"),
    ]);
    const report = await runDemo(options.databaseUrl, signal);
    print(options, report, () => describeReport(report));
    if (!report.ok) process.exitCode = 1;
  });

  program
    .command("demo-worker", { hidden: true })
    .argument("<url>")
    .action(async (url: string) => {
      const { requested } = stopSignal();
      const { runDemoWorker } = await import("../demo/demo-worker.js");
      await runDemoWorker(url, requested);
    });
}
