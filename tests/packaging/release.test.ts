import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot, temporaryFolder } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { readWorkspace } from "../../tools/checks/workspace.js";
import { published, run } from "./tarballs.js";

test("a changeset raises its own package's version, writes its changelog and leaves the others alone", async () => {
  const copy = temporaryFolder();
  const manifests = readWorkspace(repositoryRoot).map(({ folder }) => `${folder}/package.json`);
  for (const file of [...manifests, "package.json", "pnpm-workspace.yaml", ".changeset/config.json"]) {
    cpSync(join(repositoryRoot, file), join(copy, file));
  }
  writeFileSync(
    join(copy, ".changeset/trial.md"),
    '---\n"@evenkeel/governor": patch\n---\n\nA trial change.\n',
  );
  await run(copy, "changeset", "version");

  const before = Object.fromEntries(readWorkspace(repositoryRoot).map((p) => [p.folder, p.manifest.version]));
  const raised = readWorkspace(copy).filter(({ folder, manifest }) => manifest.version !== before[folder]);
  expect(raised.map(({ folder }) => folder)).toEqual(["packages/governor"]);
  expect(readFileSync(join(copy, "packages/governor/CHANGELOG.md"), "utf8")).toContain("A trial change.");
});

test("a dry run publishes every public package, and no other", async () => {
  const flags = ["--dry-run", "--force", "--no-git-checks"];
  const output = await run(
    repositoryRoot,
    "env",
    "npm_config_offline=true",
    "pnpm",
    "-r",
    "publish",
    ...flags,
  );
  const expected = published.map(({ manifest }) => `+ ${manifest.name}@${manifest.version}`);
  expect(output.match(/^\+ \S+/gm)?.sort()).toEqual(expected.sort());
});
