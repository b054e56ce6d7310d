import { repositoryRoot } from "../test-support/servers/repository.js";
import { checkProto, checkTypes } from "./commands.js";
import { checkDocs } from "./doc-samples.js";
import { checkImports } from "./imports.js";
import { checkLockfile } from "./lockfile.js";

const checks: Record<string, (root: string) => string[]> = {
  types: checkTypes,
  imports: checkImports,
  lockfile: checkLockfile,
  proto: checkProto,
  docs: checkDocs,
};

for (const name of process.argv.slice(2)) {
  const problems = checks[name]?.(repositoryRoot) ?? [
    `No such check. Try ${Object.keys(checks).join(", ")}.`,
  ];
  console.log([`${name}: ${problems.length === 0 ? "ok" : "failed"}`, ...problems].join("\n  "));
  if (problems.length > 0) process.exitCode = 1;
}
