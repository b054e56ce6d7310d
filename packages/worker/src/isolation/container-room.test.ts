import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@evenkeel/test-support";
import { expect, test, vi } from "vitest";
import { warnOfTightContainer } from "./container-room.js";

const GB = 2 ** 30;

test.for([
  ["is killed whole and has no room for the parent", { "memory.oom.group": 1, "memory.max": 3 * GB }, 1],
  ["is killed whole and has room", { "memory.oom.group": 1, "memory.max": 8 * GB }, 0],
  ["has no limit", { "memory.oom.group": 1, "memory.max": "max" }, 0],
  ["loses one process at a time", { "memory.oom.group": 0, "memory.max": GB }, 0],
  ["is not under cgroups v2", {}, 0],
])("a worker warns of its container only if it must: one that %s", ([, files, warnings]) => {
  const cgroup = temporaryFolder();
  for (const [name, value] of Object.entries(files)) writeFileSync(join(cgroup, name), `${value}\n`);
  const warn = vi.fn();
  warnOfTightContainer(3 * GB, { warn }, cgroup);
  expect(warn).toHaveBeenCalledTimes(warnings);
});
