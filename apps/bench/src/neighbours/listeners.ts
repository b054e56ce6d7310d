import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { countdown, timeMs } from "../timing.js";
import { noisy, type Route, type Scene } from "./scene.js";

/** Half of the streams start now, and half at the first event ever. */
export async function unreadStreams(scene: Scene, route: Route) {
  await scene.keepBusy(32, 20);
  const kept = await scene.watchBystander();
  async function open(_: unknown, index: number): Promise<unknown> {
    const query = { tenant: noisy.tenant, ...(index % 2 === 1 && { after: "0" }) };
    if (route === "HTTP") return request(scene, `/v1/events?${new URLSearchParams(query)}`);
    const events = scene.clientFor(route).events(query);
    // A direct stream holds nothing before its first read, so each is asked for one event.
    await events.next();
    return events;
  }
  const streams = Promise.all(Array.from({ length: 200 }, open));
  const figures = { kept: await kept(Promise.all([streams, sleep(5_000)])) };
  // A direct client's streams are in this process, and never reach the server.
  const peakMb = route === "direct" ? process.memoryUsage.rss() / 1e6 : scene.server.memory().peakMb;
  return { ...figures, peakMb, streams: (await streams).length };
}

/** The time from the submit of 10,000 jobs to their last result, against that to their last handler with no waits. */
export async function manyResults(scene: Scene, route: Route) {
  const count = 10_000;
  const kept = await scene.watchBystander();
  const handled = countdown(count);
  await scene.work(100, handled.tick);
  const working = timeMs(() => Promise.all([scene.submit(count), handled.done]));
  const keptWithout = await kept(working);
  async function result({ id }: { id: string }): Promise<unknown> {
    if (route !== "HTTP") return scene.clientFor(route).result(id);
    return text(await request(scene, `/v1/jobs/${id}/result?timeout=2m`));
  }
  const waiting = timeMs(async () => Promise.all((await scene.submit(count)).map(result)));
  return {
    kept: await kept(waiting),
    keptWithout,
    times: (await waiting) / (await working),
    withoutMs: await working,
  };
}

/** Resolves with the head of the response, and leaves its body unread. */
async function request({ server }: Scene, path: string): Promise<IncomingMessage> {
  const [response] = await once(get(new URL(path, server.httpUrl), { agent: false }), "response");
  if (response.statusCode !== 200) throw new Error(`GET ${path} was answered with ${await text(response)}`);
  return response;
}
