import { fileURLToPath } from "node:url";
import { freePort, until } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { evenkeel, logLine, run, tempFile } from "../fixtures/command.js";
import { call, openHttp } from "../fixtures/http.js";

const handlers = fileURLToPath(new URL("../fixtures/handlers.ts", import.meta.url));

test("a worker waits for its dispatcher, runs TypeScript in a child, and finishes its job after SIGTERM", async () => {
  const http = await openHttp();
  const [port, probePort] = [await freePort(), await freePort()];
  const worker = evenkeel(["worker", handlers, "--probe-port", String(probePort)], {
    EVENKEEL_URL: `grpc://127.0.0.1:${port}`,
  });
  const probes = () =>
    Promise.all(
      ["healthz", "readyz"].map(
        async (path) => (await call(`http://127.0.0.1:${probePort}`, `GET /${path}`)).status,
      ),
    );
  const submit = async (name, input) =>
    (await http.call("POST /v1/jobs", { name, input, tenant: "acme" })).json.id;

  await logLine(worker, "waiting for a dispatcher");
  expect(await probes()).toEqual([200, 503]);
  await http.dispatcher.listen({ port });
  await logLine(worker, "working");
  expect(await probes()).toEqual([200, 200]);

  const { output } = await http.dispatcher.service.settled(await submit("echo", "hello"));
  expect(output.input).toBe("hello");
  expect(output.pid).not.toBe(worker.pid);

  const id = await submit("sleep", 1_000);
  // "running" shows before the Assign has arrived, and a stopping worker hands a late one back.
  await until(async () => (await http.dispatcher.service.status(id)).progress === "asleep");
  worker.kill("SIGTERM");
  expect(await worker.exited).toEqual({ code: 0, signal: null });
  expect(await http.dispatcher.service.status(id)).toMatchObject({
    state: "succeeded",
    output: "done",
    failures: 0,
  });
});

test("G3: a worker whose handler ignores its signal exits", async () => {
  // It waits for as long as its lease is safe.
  const http = await openHttp({ lease: "3s" });
  const { url } = await http.dispatcher.listen({ port: 0 });
  const { json } = await http.call("POST /v1/jobs", { name: "deaf", tenant: "acme", timeout: "50ms" });
  const { code, stderr } = await run([
    "worker",
    handlers,
    "--url",
    url,
    "--isolation",
    "none",
    "--kill-after",
    "50ms",
    "--slots",
    "auto",
  ]);
  expect({ code, stderr }).toEqual({
    code: 1,
    stderr: expect.stringContaining(`job ${json.id} ignores its signal`),
  });
});

test("a module with no handlers gets one line", async () => {
  const url = `grpc://127.0.0.1:${await freePort()}`;
  const { code, stderr } = await run([
    "worker",
    tempFile("empty.mjs", "export {};"),
    "--url",
    url,
    "--isolation",
    "none",
  ]);
  expect({ code, stderr }).toEqual({
    code: 2,
    stderr: expect.stringMatching(/^evenkeel: .*exports no handlers.*\n$/),
  });
});
