import { join } from "node:path";
import { repositoryRoot } from "@evenkeel/test-support";
import { beforeAll, describe, expect, test } from "vitest";
import { packAll, published, run } from "./tarballs.js";

let tarballs: Record<string, string>;
beforeAll(async () => {
  tarballs = await packAll();
});

describe.each(published)("$folder", ({ folder, manifest: { name, exports = {} } }) => {
  const entries = Object.keys(exports).filter((entry) => typeof exports[entry] === "object");

  test("its tarball has a README and the licence, and no tests", async () => {
    const files = (await run(repositoryRoot, "tar", "-tzf", tarballs[name])).split("\n");
    expect(files).toEqual(expect.arrayContaining(["package/README.md", "package/LICENSE"]));
    expect(files.filter((file) => /\.test(-d)?\./.test(file))).toEqual([]);
  });

  test("publint has no complaint", async () => {
    expect(await run(repositoryRoot, "publint", "run", "--strict", tarballs[name])).not.toMatch(
      /Errors:|Warnings:/,
    );
  });

  // The server is a command, with nothing to import.
  if (entries.length === 0) return;

  test("attw finds its types under Node and under bundlers", async () => {
    // attw's model of Node predates require() of ES modules, which the next test tries for real.
    const flags = ["--profile", "node16", "--ignore-rules", "cjs-resolves-to-esm", "--no-definitely-typed"];
    const report = await run(repositoryRoot, "attw", tarballs[name], ...flags, "--format", "json");
    expect(JSON.parse(report).analysis.types).toEqual({ kind: "included" });
  });

  test.each(entries)("%s gives the same exports to require and to import", async (entry) => {
    const script = `
      const name = process.argv[1];
      const required = require(name);
      import(name).then((imported) => {
        const names = Object.keys(imported);
        console.log(JSON.stringify({ names, differ: names.filter((key) => imported[key] !== required[key]) }));
      });`;
    const output = await run(
      join(repositoryRoot, folder),
      process.execPath,
      "-e",
      script,
      name + entry.slice(1),
    );
    expect(JSON.parse(output)).toEqual({ names: expect.arrayContaining([expect.any(String)]), differ: [] });
  });
});
