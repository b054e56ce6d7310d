import type { JobStep, Page } from "@evenkeel/core";
import type { Command } from "commander";
import { flag, integer } from "../cli/flags.js";
import { harmless, noteNextPage, print, table } from "../cli/output.js";
import { type ClientFlags, clientCommand, pick, withClient } from "../cli/with-client.js";
import { parseExactJson, stringifyExact } from "../json/exact-json.js";

export function addStepCommands(jobs: Command): void {
  clientCommand(jobs, "steps <id>", "list a job's stored steps, spawns and waits", [
    flag("--limit <count>", "rows in one page (default: 1000)", integer(1)),
    flag("--after <cursor>", "go on from the page before"),
  ]).action(async (id: string, flags: ClientFlags & Page) => {
    const page = await withClient(flags, (client) => client.steps(id, pick(flags, "limit", "after")));
    print(flags, page, () => stepTable(page.steps));
    noteNextPage(flags, page.next);
  });

  clientCommand(
    jobs,
    "notify <id> <name>",
    "send a job a notification, for its waitFor",
    [
      flag("--payload <json>", "what the job's waitFor gives it"),
      flag("--idempotency-key <key>", "a repeat with this key adds nothing"),
    ],
    [`jobs notify <id> review --payload '{"approved":true}'`],
  ).action(
    async (id: string, name: string, flags: ClientFlags & { payload?: string; idempotencyKey?: string }) => {
      const payload = flags.payload === undefined ? undefined : parseExactJson(flags.payload, "--payload");
      const result = await withClient(flags, (client) =>
        client.notify(id, name, payload, pick(flags, "idempotencyKey")),
      );
      print(flags, result, () =>
        result.outcome === "created" ? "1 notification sent." : "Nothing changed: that key was sent before.",
      );
    },
  );
}

export function stepTable(steps: JobStep[]): string {
  return table(
    steps,
    {
      STEP: (step) => step.name,
      KIND: (step) => step.kind,
      ...(steps.some(({ part }) => part !== null) && { PART: (step: JobStep) => step.part }),
      ATTEMPT: (step) => step.attempt,
      FINISHED: (step) => step.finishedAt ?? "not yet",
      ...(steps.some(({ until }) => until) && { UNTIL: (step: JobStep) => step.until }),
      VALUE: ({ value }) => {
        const text = value === null ? "" : harmless(stringifyExact(value));
        return text.length > 70 ? `${text.slice(0, 69)}…` : text;
      },
    },
    "No steps.",
  );
}
