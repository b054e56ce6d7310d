import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { repositoryRoot, temporaryFolder } from "@evenkeel/test-support";
import { expect, test } from "vitest";

const { build } = createRequire(createRequire(import.meta.url).resolve("tsx"))("esbuild");

const program = `
  import { createWorker } from "./packages/worker/src/index.ts";
  const dispatcher = { connect: () => process.exit(9) };
  createWorker({ dispatcher, module: "handlers.mjs" }).start().catch(({ code, message }) => console.log(code, message));`;

test.each([
  ["cjs", "worker.cjs"],
  ["esm", "worker.mjs"],
])("an isolating worker that is bundled as %s says what to keep out of the bundle", async (format, file) => {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "handlers.mjs"), 'export default [{ definition: { name: "a" }, run() {} }];');
  const stdin = { contents: program, resolveDir: repositoryRoot };
  await build({ stdin, bundle: true, platform: "node", format, outfile: join(cwd, file), logLevel: "error" });
  const { stdout } = await promisify(execFile)(process.execPath, [file], { cwd });
  expect(stdout).toMatch(/^invalid_config .*--external:@evenkeel\/worker/);
});
