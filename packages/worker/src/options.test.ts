import { expect, test } from "vitest";
import { createWorker, handle } from "./index.js";
import { loaderFlags } from "./isolation/child-command.js";

const handler = handle("mail", () => {});
const local = { url: "grpc://127.0.0.1:1", handlers: [handler] };
const isolated = { url: local.url, module: "handlers.js" };

test.each([
  [{ ...local, slot: 2 }, "slot", /Did you mean "slots"/],
  [{ ...local, slots: 0 }, "slots", /from 1 to 10000/],
  [{ ...local, slots: "8" }, "slots", /a whole number or "auto"/],
  [{ ...local, size: "xl" }, "size", /"sm", "md", "lg"/],
  [{ ...local, queues: "mail" }, "queues", /an array/],
  [{ ...local, queues: ["a\0"] }, "queues[0]", /NUL/],
  [{ ...local, queueWeights: { mail: 0 } }, "queueWeights.mail", /from 0.001/],
  [{ ...local, queueWeights: {} }, "queueWeights", /1 to 100 queues/],
  [{ ...local, queueWeights: { mail: 1 }, queues: ["mail"] }, "queues", /cannot be used with queueWeights/],
  [{ ...local, slots: 2, governor: {} }, "slots", /cannot be used with governor/],
  [{ ...local, governor: {} }, "governor", /tryRegisterTaskStart/],
  [{ ...local, url: undefined }, "url", /needs url/],
  [{ ...local, handlers: undefined }, "handlers", /needs handlers/],
  [{ ...local, handlers: [] }, "handlers", /empty/],
  [{ ...local, handlers: [() => {}] }, "handlers[0]", /handle\(job, function\)/],
  [{ ...local, handlers: [handler, handler] }, "handlers[1]", /second handler for the job "mail"/],
  [{ ...local, isolation: "process" }, "handlers", /pass module/],
  [{ ...local, memory: {} }, "memory", /without isolation/],
  [{ ...isolated, memory: { sm: 512 } }, "memory.sm", /at least 32 MB/],
  [{ ...isolated, memory: { small: "1GB" } }, "memory.small", /Unknown option/],
  [{ ...isolated, tracing: { run() {} } }, "tracing", /Export it from the module/],
])("bad options %# are refused with the field and the cause", (options, field, message) => {
  expect(() => createWorker(options as never)).toThrow(
    expect.objectContaining({ code: "invalid_config", field, message: expect.stringMatching(message) }),
  );
});

test("a URL of another scheme is refused at start", async () => {
  const started = createWorker({ ...local, url: "http://127.0.0.1:1" }).start();
  await expect(started).rejects.toMatchObject({ code: "invalid_config", field: "url" });
});

test("children inherit the flags that load modules, and no others", () => {
  const flags = [
    "--inspect=9229",
    "--import",
    "tsx",
    "-e",
    "main()",
    "--require=a.cjs",
    "--watch",
    "-C",
    "dev",
  ];
  expect(loaderFlags(flags)).toEqual(["--import", "tsx", "--require=a.cjs", "-C", "dev"]);
});
