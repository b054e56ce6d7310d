import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { freePort, until } from "@evenkeel/test-support";
import { Webhook } from "standardwebhooks";
import { describe, expect, it, onTestFinished } from "vitest";
import { createWebhookSink } from "./webhook-sink.js";

const secret = `whsec_${randomBytes(32).toString("base64")}`;
const event = (id, jobId = "j", seq = id) => ({
  id: String(id),
  seq,
  at: new Date(1e12),
  jobId,
  tenant: "é\r\n🙂",
  state: "ready",
});

async function endpoint(answer = (response, _request) => response.end()) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    requests.push({ path: request.url, headers: request.headers, body, data: JSON.parse(body).data });
    answer(response, requests.at(-1));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const url = `http://127.0.0.1:${server.address().port}/hook?token=hunter2`;
  const open = (options = {}) => {
    const sink = createWebhookSink({ name: "hook", url, secret, ...options });
    return (events, signal = new AbortController().signal) => sink.deliver(events, signal);
  };
  return { requests, open };
}

describe("a webhook", () => {
  it("is accepted by the Standard Webhooks library, and only under its secret", async () => {
    const { requests, open } = await endpoint();
    await open()([event(1)]);
    const [{ body, headers }] = requests;
    const timestamp = "2001-09-09T01:46:40.000Z";
    expect(new Webhook(secret).verify(body, headers)).toEqual({
      type: "job.ready",
      timestamp,
      data: { ...event(1), at: timestamp },
    });
    expect(() => new Webhook(randomBytes(32).toString("base64")).verify(body, headers)).toThrow();
  });

  it("retries only what was not accepted, in each job's order, under the same id on any replica", async () => {
    let healthy = false;
    const { requests, open } = await endpoint((response, { data }) =>
      response.writeHead(data.id === "2" && !healthy ? 500 : 204).end(),
    );
    const events = [event(1), event(2), event(3)];
    const deliver = open();
    await expect(deliver(events)).rejects.toThrow("answered 500");
    healthy = true;
    await deliver(events);
    await open()(events);
    expect(requests.map(({ data }) => data.id).join("")).toBe("1223123");
    const ids = new Set(requests.map(({ data, headers }) => `${data.id} ${headers["webhook-id"]}`));
    expect([ids.size, new Set(requests.map(({ headers }) => headers["webhook-id"])).size]).toEqual([3, 3]);
  });

  it("sends different jobs' events side by side", async () => {
    const held = [];
    const { open } = await endpoint((response) => held.push(response));
    const delivery = open()([event(1, "a"), event(2, "b"), event(3, "c")]);
    await until(() => held.length === 3);
    for (const response of held) response.end();
    await expect(delivery).resolves.toBeUndefined();
  });

  it("sends a signed list when it has a batch size", async () => {
    const { requests, open } = await endpoint();
    await open({ batch: 50 })([event(1), event(2)]);
    const payloads = requests.map(({ body, headers }) => new Webhook(secret).verify(body, headers));
    expect(payloads).toMatchObject([{ type: "job.batch", data: [{ id: "1" }, { id: "2" }] }]);
  });

  it.for([
    [429, 1],
    [503, 50],
  ])("sends nothing for as long as a %i asks, with a batch size of %i", async ([status, batch]) => {
    const { requests, open } = await endpoint((response) =>
      response.writeHead(status, { "retry-after": "120" }).end(),
    );
    const deliver = open({ batch });
    await expect(deliver([event(1)])).rejects.toThrow(`answered ${status}, and asked for a pause of 2m`);
    await expect(deliver([event(1)], AbortSignal.timeout(200))).rejects.toMatchObject({
      name: "TimeoutError",
    });
    expect(requests).toHaveLength(1);
  });

  it("goes on after the longest pause that parallel requests were asked for", async () => {
    const times = [];
    const { open } = await endpoint((response, { data }) => {
      times.push({ id: data.id, at: performance.now() });
      const pause = data.id === "1" ? "0.3" : "0";
      response.writeHead(times.length <= 2 ? 429 : 200, { "retry-after": pause }).end();
    });
    const deliver = open();
    const events = [event(1, "a"), event(2, "b")];
    await expect(deliver(events)).rejects.toThrow("answered 429");
    await deliver(events);
    expect(times).toHaveLength(4);
    expect(times[2].at - times.find(({ id }) => id === "1").at).toBeGreaterThanOrEqual(300);
  });

  it("follows no redirect", async () => {
    const { requests, open } = await endpoint((response) =>
      response.writeHead(307, { location: "/elsewhere" }).end(),
    );
    await expect(open()([event(1)])).rejects.toThrow("answered 307, and redirects are not followed");
    expect(requests).toHaveLength(1);
  });

  it("gives up on an endpoint that does not answer, at the timeout or when aborted", async () => {
    const { open } = await endpoint(() => {});
    await expect(open({ timeout: "50ms" })([event(1)])).rejects.toThrow("no answer in 50ms");
    await expect(open({ timeout: "10m" })([event(1)], AbortSignal.timeout(20))).rejects.toThrow("aborted");
  });

  it("takes a 2xx whose body never ends", async () => {
    const { open } = await endpoint((response) => response.write("and so on"));
    await expect(open({ timeout: "1s" })([event(1)])).resolves.toBeUndefined();
  });

  it("names the host of a dead endpoint, and not the rest of its URL", async () => {
    const { open } = await endpoint();
    const host = `127.0.0.1:${await freePort()}`;
    const error = await open({ url: `http://user:hunter2@${host}/hunter2` })([event(1)]).catch(
      (thrown) => thrown,
    );
    expect(error.message).toContain(`${host} failed: connect ECONNREFUSED`);
    expect(error.message).not.toContain("hunter2");
  });

  it.for([
    [{ url: "ftp://127.0.0.1/hunter2" }, "url"],
    [{ secret: "hunter2" }, "secret"],
    [{ secret: `whsec_${"hunter2!".repeat(8)}` }, "secret"],
    [{ timeout: "soon" }, "timeout"],
    [{ name: "" }, "name"],
    [{ secert: "x" }, "secert"],
  ])("refuses the setting %o", ([options, field]) => {
    expect(() => createWebhookSink({ name: "hook", url: "http://127.0.0.1/", secret, ...options })).toThrow(
      expect.objectContaining({
        code: "invalid_config",
        field,
        message: expect.not.stringContaining("hunter2"),
      }),
    );
  });
});
