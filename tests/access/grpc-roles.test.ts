import { createClient } from "@evenkeel/client";
import { defineJob } from "@evenkeel/core";
import { encodeUpFrame } from "@evenkeel/protocol/worker";
import { atTestEnd, until } from "@evenkeel/test-support";
import { expect, test, vi } from "vitest";
import { probe, serve } from "./served-rpcs.js";

const tokens = [
  { token: "s3cret-admin", role: "admin" },
  { token: "s3cret-client", role: "client" },
  { token: "s3cret-client-next", role: "client" },
  { token: "s3cret-acme", role: "client", tenants: ["acme"] },
  { token: "s3cret-worker", role: "worker" },
];

const under = (service, names, roles) => names.split(/\s+/).map((name) => [`/${service}/${name}`, roles]);
const anyToken = ["admin", "client", "worker"];
const whoMayCall = new Map([
  ...under("grpc.health.v1.Health", "Check Watch List", "anyone"),
  ...under("grpc.reflection.v1.ServerReflection", "ServerReflectionInfo", anyToken),
  ...under("grpc.reflection.v1alpha.ServerReflection", "ServerReflectionInfo", anyToken),
  ...under("evenkeel.internal.Leader", "Rounds", []),
  ...under("evenkeel.v1.WorkerService", "Work", ["admin", "worker"]),
  ...under(
    "evenkeel.v1.ClientService",
    `Submit GetJob GetJobLog ListJobSteps NotifyJob RunJobNow CancelJob RetryJob AwaitJob ReadJobs StreamEvents ListJobs CountJobs CancelJobs RetryJobs
     ListKeys GetKey SetKey PauseKey ResumeKey
     GetUsage GetHistory
     GetTenant ListTenants SetSchedule GetSchedule ListSchedules DeleteSchedule`,
    ["admin", "client"],
  ),
  ...under(
    "evenkeel.v1.ClientService",
    `DeleteJob DeleteJobs SetTenant DeleteTenant ListTiers SetTier ListQueues PauseQueue ResumeQueue
     ListJobTypes PauseJobType ResumeJobType ListProcesses ListSinks`,
    ["admin"],
  ),
]);

const hello = {
  type: "hello",
  workerId: "w",
  session: 1,
  size: "sm",
  queues: ["q"],
  held: [],
  slots: 1,
  host: "h",
  pid: 1,
};
const bearer = (token) => (token ? { authorization: `Bearer ${token}` } : {});
/** What a call that was let in can say of an empty request. */
const answers = ["OK", "INVALID_ARGUMENT", "NOT_FOUND"];

test("every RPC is tried with no token, a wrong one and each role, and no token is logged or echoed", async () => {
  const said = [];
  const log = (...line) => said.push(line);
  const { port, rpcs } = await serve({ tokens, logger: { debug: log, info: log, warn: log, error: log } });
  expect([...rpcs.keys()].sort()).toEqual([...whoMayCall.keys()].sort());

  const got = {};
  const expected = {};
  for (const [path, roles] of whoMayCall) {
    const [request = Buffer.alloc(0)] = path.endsWith("/Work")
      ? encodeUpFrame({ number: 1, messages: [hello] })
      : [];
    for (const caller of ["", "wrong", "client", "worker", "admin"]) {
      const { status, details } = await probe(port, path, request, bearer(caller && `s3cret-${caller}`));
      const refusal = anyToken.includes(caller) && roles.length > 0 ? "PERMISSION_DENIED" : "UNAUTHENTICATED";
      const label = `${path} as ${caller || "nobody"}`;
      got[label] = answers.includes(status) ? "let in" : status;
      expected[label] = roles === "anyone" || roles.includes(caller) ? "let in" : refusal;
      said.push(details);
    }
  }

  expect(got).toEqual(expected);
  expect(JSON.stringify(said)).not.toContain("s3cret");
});

test.each([
  ["with tokens", tokens],
  ["without tokens", []],
])(
  "%s, the replicas' call takes their secret alone, which opens nothing else and is never shown",
  async (_, tokens) => {
    const said = [];
    const log = (...line) => said.push(line);
    const { port, rpcs, store, dispatcher } = await serve({
      tokens,
      logger: { debug: log, info: log, warn: log, error: log },
    });
    const claim = vi.spyOn(store.leaders, "claim");
    const [, { secret }] = await until(() => dispatcher.stats().role === "leader" && claim.mock.calls[0]);
    const statusOf = async (path, token) => (await probe(port, path, Buffer.alloc(0), bearer(token))).status;
    const rounds = "/evenkeel.internal.Leader/Rounds";

    expect(await statusOf(rounds, secret)).toBe("OK");
    for (const token of ["", "s3cret-admin", secret.slice(1)])
      expect(await statusOf(rounds, token)).toBe("UNAUTHENTICATED");
    for (const path of tokens.length > 0 ? rpcs.keys() : []) {
      if (path !== rounds && whoMayCall.get(path) !== "anyone")
        expect(await statusOf(path, secret), path).toBe("UNAUTHENTICATED");
    }
    const shown = [said, dispatcher.stats(), await store.processes.list()];
    expect(JSON.stringify(shown)).not.toContain(secret);
  },
);

test("a bound token sees only its tenants, and two tokens of one role work at once", async () => {
  const { url } = await serve({ tokens });
  const [old, next, acme] = ["client", "client-next", "acme"].map((name) =>
    createClient({ url, token: `s3cret-${name}` }),
  );
  atTestEnd(() => Promise.all([old, next, acme].map((client) => client.close())));
  const job = defineJob("job", {});
  const { id } = await old.submit(job, 1, { tenant: "rival" });
  const own = await acme.submit(job, 1, { tenant: "acme" });

  await expect(acme.status(id)).rejects.toMatchObject({ code: "not_found" });
  await expect(acme.cancel(id)).rejects.toMatchObject({ code: "not_found" });
  await expect(acme.submit(job, 1, { tenant: "rival" })).rejects.toMatchObject({ code: "forbidden" });
  expect((await acme.jobs.list()).jobs).toMatchObject([{ id: own.id }]);
  expect(await next.status(id)).toMatchObject({ tenant: "rival", state: "ready" });
});

test("without tokens everyone is an admin, except a web page", async () => {
  const { port } = await serve({});
  const listTiers = (headers) =>
    probe(port, "/evenkeel.v1.ClientService/ListTiers", Buffer.alloc(0), headers);

  expect(await listTiers({})).toMatchObject({ status: "OK" });
  expect(await listTiers({ origin: "https://page.example" })).toMatchObject({ status: "PERMISSION_DENIED" });
});

test("reflection lists the services and describes them", async () => {
  const { port, rpcs } = await serve({});
  const method = rpcs.get("/grpc.reflection.v1.ServerReflection/ServerReflectionInfo");
  const ask = async (request) =>
    method.responseDeserialize((await probe(port, method.path, method.requestSerialize(request))).reply);

  const { listServicesResponse } = await ask({ listServices: "*" });
  const { fileDescriptorResponse } = await ask({ fileContainingSymbol: "evenkeel.v1.WorkerService" });

  expect(listServicesResponse.service.map(({ name }) => name).sort()).toEqual([
    "evenkeel.v1.ClientService",
    "evenkeel.v1.WorkerService",
    "grpc.health.v1.Health",
  ]);
  expect(Buffer.from(fileDescriptorResponse.fileDescriptorProto[0]).toString()).toContain(
    "evenkeel/v1/worker.proto",
  );
});
