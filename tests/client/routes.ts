import { createClient } from "@evenkeel/client";
import { silentLogger } from "@evenkeel/core/kit";
import { createService } from "@evenkeel/core/service";
import { atTestEnd, openStore } from "@evenkeel/test-support";
import { checkListenOptions } from "../../packages/dispatcher/src/grpc/listen-options.js";
import { openListener } from "../../packages/dispatcher/src/grpc/listener.js";
import { SubmitGate } from "../../packages/dispatcher/src/service/submit-gate.js";

export function openService(store) {
  const service = createService(store, { logger: silentLogger });
  atTestEnd(() => service.close());
  return service;
}

export function openClient(options) {
  const client = createClient({ logger: silentLogger, ...options });
  atTestEnd(() => client.close());
  return client;
}

/** The dispatcher's real gRPC port without its rounds, so that a test decides when jobs move. */
export async function serve(service, options = {}) {
  const backend = {
    service,
    gate: new SubmitGate(),
    isHealthy: () => true,
    isKeepingUp: () => true,
    logger: silentLogger,
  };
  const listener = await openListener(checkListenOptions({ port: 0, ...options }), backend);
  atTestEnd(() => {
    listener.stopAccepting();
    return listener.close();
  });
  return listener.address;
}

export const routes = ["store", "url"];

export async function openRoute(route) {
  const store = await openStore();
  const options = route === "store" ? { store } : { url: (await serve(openService(store))).url };
  return { store, options, client: openClient(options) };
}

/** Takes in all that was submitted. */
export async function intake(store) {
  while ((await store.rounds.run({ leaseMs: 60_000 })).more);
}

/** Starts every job that may run, and ends each with `outcome` if there is one. */
export async function work(store, outcome?) {
  const workerId = "worker";
  await intake(store);
  const credits = [{ workerId, session: 1, size: "lg", queues: ["default"], count: 1_000 }];
  const jobs = (await store.rounds.run({ leaseMs: 60_000, credits })).assignments.map(({ job }) => job);
  const reports = jobs.map(({ jobId, attempt }) => ({ jobId, attempt, workerId, slotMs: 1, outcome }));
  if (outcome) await store.rounds.run({ leaseMs: 60_000, reports });
  return jobs;
}

export async function take(events, count) {
  const taken = [];
  for await (const event of events) if (taken.push(event) === count) break;
  return taken;
}

/** What a call rejects with. */
export function errorOf(call) {
  return call.then(
    () => Promise.reject(new Error("The call should have failed.")),
    (error) => error,
  );
}
