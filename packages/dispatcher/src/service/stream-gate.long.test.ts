import { createGrpcService } from "@evenkeel/protocol/client";
import { atTestEnd, until } from "@evenkeel/test-support";
import { expect, test, vi } from "vitest";
import { startRig } from "../fixtures/rig.js";

vi.mock("../../../core/src/limits.js", async (original) => ({
  limits: { ...(await original()).limits, streams: 2 },
}));

async function place(service, options = {}) {
  const controller = new AbortController();
  atTestEnd(() => controller.abort());
  const stream = await service.events({ ...options, signal: controller.signal });
  return { stream, leave: () => controller.abort() };
}

const refusal = (text) => ({ code: "unavailable", message: expect.stringContaining(text) });

test("the gRPC port refuses an event stream past the limit, and a reader that leaves frees its place", async () => {
  const { address, service } = await startRig({ route: "gRPC" });
  const remote = createGrpcService({ url: address.url, retryFor: 0 });
  atTestEnd(() => remote.close());
  for (let count = 0; count < 3; count++) {
    await expect(place(remote, { after: "999" })).rejects.toMatchObject({ code: "invalid_input" });
  }
  const placeSoon = () => until(() => place(remote).catch(() => undefined));
  const [first] = [await placeSoon(), await placeSoon()];

  await expect(place(remote)).rejects.toMatchObject(refusal("2 streams of /evenkeel.v1.ClientService"));
  await expect(place(service)).rejects.toMatchObject(refusal("2 event streams"));
  first.leave();
  await placeSoon();
});

test("the service counts the streams of other ports, such as HTTP, until they are aborted or end", async () => {
  const { service, submit } = await startRig();
  const [unread, read] = [await place(service), await place(service)];
  await expect(place(service)).rejects.toMatchObject(refusal("2 event streams"));

  unread.leave();
  await submit();
  for await (const _batch of read.stream) break;
  await place(service);
  await place(service);
  await expect(place(service)).rejects.toMatchObject(refusal("2 event streams"));
});
