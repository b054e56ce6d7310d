import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { evenkeel, tempProject } from "../fixtures/command.js";
import { openHttp } from "../fixtures/http.js";

test("--watch restarts on a change to anything that the module loads, and outlasts a module that is broken", async () => {
  const root = tempProject({
    "package.json": { type: "module" },
    "handlers.ts": `
      import { createRequire } from "node:module";
      import { word } from "./lib/word.js";
      const { count } = createRequire(import.meta.url)("./lib/count.json");
      const run = async (job) => [word, count, (await import("./lib/" + job.input + ".js")).default];
      export default [{ definition: { name: "say" }, run }];`,
    "lib/word.ts": 'export const word = "one";',
    "lib/count.json": { count: 1 },
    "lib/lazy.js": "export default 1;",
  });
  const { dispatcher } = await openHttp();
  const { url } = await dispatcher.listen({ port: 0 });
  const worker = evenkeel(["worker", join(root, "handlers.ts"), "--watch", "--url", url]);
  const logged = (message, times) =>
    until(() => worker.output.split(message).length > times, {
      timeoutMs: 120_000,
      message: () => worker.output,
    });
  async function outputOfStart(start) {
    await logged('"working"', start);
    const [{ id }] = await dispatcher.service.submit([{ name: "say", tenant: "acme", inputJson: '"lazy"' }]);
    return (await dispatcher.service.settled(id)).output;
  }
  // As many editors save: by replacing the file.
  function save(path, text) {
    writeFileSync(join(root, "draft"), text);
    renameSync(join(root, "draft"), join(root, path));
  }

  expect(await outputOfStart(1)).toEqual(["one", 1, 1]);
  save("lib/lazy.js", "export default 2;");
  expect(await outputOfStart(2)).toEqual(["one", 1, 2]);
  save("lib/count.json", '{ "count": 2 }');
  expect(await outputOfStart(3)).toEqual(["one", 2, 2]);
  save("lib/word.ts", 'export { word } from "./next.js";');
  await logged("starts again when a file changes", 1);
  save("lib/next.ts", 'export const word = "two";');
  expect(await outputOfStart(4)).toEqual(["two", 2, 2]);

  worker.kill("SIGTERM");
  expect(await worker.exited).toEqual({ code: 0, signal: null });
  await until(() => dispatcher.stats().workers === 0);
}, 300_000);
