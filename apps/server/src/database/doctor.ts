import type { Finding, LaneStatus, SinkStatus, Store } from "@evenkeel/core";
import { hasCode, messageOf } from "@evenkeel/core/kit";
import { plural } from "../cli/output.js";

const maxSinkLagMs = 60_000;
const cannotRepair: Finding = { check: "repair", level: "fail", message: "This store has no repairs." };

/** What is wrong with a deployment, and what is not. It changes nothing, unless told to `repair`. */
export async function examine(store: Store, { repair = false } = {}): Promise<Finding[]> {
  try {
    await store.check();
  } catch (error) {
    const message = messageOf(error);
    if (hasCode(error, "schema_mismatch")) return [{ check: "schema", level: "fail", message }];
    return [{ check: hasCode(error, "invalid_config") ? "pool" : "connection", level: "fail", message }];
  }
  const dispatchers = (await store.processes.list()).filter(({ kind }) => kind === "dispatcher").length;
  return [
    ...(repair ? [await (store.repairs?.repair() ?? cannotRepair)] : []),
    ...(await store.insight.diagnose()),
    dispatchers > 0
      ? { check: "dispatchers", level: "ok", message: `${plural(dispatchers, "dispatcher")} running.` }
      : { check: "dispatchers", level: "warn", message: "No dispatcher is running. Start `evenkeel serve`." },
    ...orAllIsWell("sinks", (await store.sinks.list()).flatMap(sinkTrouble), "No sink is behind."),
    ...orAllIsWell(
      "lanes",
      (await store.insight.lanes()).flatMap(laneTrouble),
      "Every ready job has a worker.",
    ),
  ];
}

function orAllIsWell(check: string, troubles: string[], allIsWell: string): Finding[] {
  if (troubles.length === 0) return [{ check, level: "ok", message: allIsWell }];
  return troubles.map((message) => ({ check, level: "warn", message }));
}

function sinkTrouble({ name, owner, lagEvents, lagMs, lastError }: SinkStatus): string[] {
  if (lagEvents === 0 || (lagMs < maxSinkLagMs && lastError === null)) return [];
  const lag = `The sink "${name}" is ${plural(lagEvents, "event")} and ${Math.round(lagMs / 1_000)} s behind.`;
  if (lastError !== null) return [`${lag} Its last error: ${lastError}`];
  return [
    `${lag} ${owner === null ? "No dispatcher serves it." : "It takes events more slowly than they come."}`,
  ];
}

function laneTrouble({ queue, size, ready, workers, paused }: LaneStatus): string[] {
  if (ready === 0 || workers > 0 || paused) return [];
  const jobs = plural(ready, `ready ${size} job`);
  return [
    `The queue "${queue}" has ${jobs} and no worker to take them. Start one of size ${size} or larger.`,
  ];
}
