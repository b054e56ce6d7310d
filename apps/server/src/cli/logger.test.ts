import { defaultLogger } from "@evenkeel/core/kit";
import { createWorker, handle } from "@evenkeel/worker";
import { expect, onTestFinished, test, vi } from "vitest";
import { openHttp } from "../fixtures/http.js";
import { createLogger } from "./logger.js";

/** What is logged when a handler throws. */
async function logOfFailure(openLogger, isTerminal) {
  const { dispatcher } = await openHttp();
  let log = "";
  const keep = (text) => {
    log += text;
    return true;
  };
  const spies = [
    vi.spyOn(process.stdout, "write").mockImplementation(keep),
    vi.spyOn(console, "error").mockImplementation(keep),
  ];
  const { isTTY } = process.stdout;
  process.stdout.isTTY = process.stderr.isTTY = isTerminal;
  onTestFinished(() => {
    process.stdout.isTTY = process.stderr.isTTY = isTTY;
    for (const spy of spies) spy.mockRestore();
  });
  const fail = () =>
    Promise.reject(new RangeError("no such \u001b[2Jcard", { cause: new Error("declined") }));
  const worker = createWorker({ dispatcher, handlers: [handle("charge", fail)], logger: await openLogger() });
  await worker.start();
  const [{ id }] = await dispatcher.service.submit([
    { name: "charge", tenant: "acme\u200b", maxAttempts: 1 },
  ]);
  await dispatcher.service.settled(id);
  await worker.stop();
  return log;
}

const loggers = {
  "the command": () => createLogger({ logLevel: "info" }),
  "the library": () => defaultLogger,
};

test.each(Object.entries(loggers))(
  "on a terminal, %s logs a handler's error with its stack and causes",
  async (_, open) => {
    const log = await logOfFailure(open, true);
    expect(log).toMatch(
      /attempt failed.*"acme\\u200b".* {2}RangeError: no such \\u001b\[2Jcard\n +at .*logger.test.ts.*Caused by: Error: declined/s,
    );
  },
);

test("off a terminal, the log is JSON in which names show exactly, and it has none of the error's text", async () => {
  const log = await logOfFailure(loggers["the command"], false);
  const line = log.split("\n").find((each) => each.includes("attempt failed"));
  expect(JSON.parse(line)).toMatchObject({ tenant: "acme\u200b", error: "RangeError" });
  expect(log).not.toMatch(/card|declined|\u200b/);
});
