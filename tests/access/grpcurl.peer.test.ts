import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { findOrFetch } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { serve } from "./served-rpcs.js";

test("grpcurl describes and calls every service by reflection", async () => {
  const program = join(
    await findOrFetch({ name: "grpcurl", binaries: ["grpcurl"], conda: "grpcurl" }),
    "grpcurl",
  );
  const { port, rpcs } = await serve({ tokens: [{ token: "s3cret", role: "admin" }] });
  const grpcurl = async (flags, ...words) => {
    const common = ["-plaintext", "-H", "authorization: Bearer s3cret", "-max-time", "20"];
    return (await promisify(execFile)(program, [...common, ...flags, `127.0.0.1:${port}`, ...words])).stdout;
  };
  const call = async (method, request = {}) =>
    JSON.parse(await grpcurl(["-d", JSON.stringify(request)], method));
  const lines = async (...words) => (await grpcurl([], ...words)).trim().split("\n");

  const services = await lines("list");
  expect(services).toEqual([
    "evenkeel.v1.ClientService",
    "evenkeel.v1.WorkerService",
    "grpc.health.v1.Health",
  ]);
  for (const service of services) {
    const served = [...rpcs.keys()].filter((path) => path.startsWith(`/${service}/`));
    expect(await lines("list", service)).toEqual(
      served.map((path) => path.slice(1).replace("/", ".")).sort(),
    );
    expect(await grpcurl([], "describe", service)).toContain("is a service");
  }

  expect(await call("grpc.health.v1.Health/Check")).toEqual({ status: "SERVING" });
  expect((await call("grpc.health.v1.Health/List")).statuses["evenkeel.v1.ClientService"]).toEqual({
    status: "SERVING",
  });
  const { results } = await call("evenkeel.v1.ClientService/Submit", {
    jobs: [{ name: "job", tenant: "acme" }],
  });
  expect(await call("evenkeel.v1.ClientService/GetJob", { id: results[0].id })).toMatchObject({
    tenant: "acme",
  });
  const hello = { workerId: "grpcurl", session: 1, size: "WORKER_SIZE_SM", queues: ["default"] };
  const frame = JSON.stringify({ number: 1, messages: [{ hello }] });
  expect(await grpcurl(["-d", frame], "evenkeel.v1.WorkerService/Work")).toContain("welcome");
}, 600_000);
