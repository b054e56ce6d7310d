import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:tls";
import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, type RedisServer, startRedis, uniqueName, until } from "@evenkeel/test-support";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { eventWith, read, rig } from "../fixtures/rig.js";
import { createRedisSink, createRedisWakeups } from "../index.js";

let server: RedisServer;
beforeAll(async () => {
  server = await startRedis({ settings: { databases: 2 } });
});
afterAll(() => server.stop());

function recordingLogger() {
  const errors = [];
  const record = ({ error }) => void errors.push(error);
  return { errors, logger: { ...silentLogger, warn: record, error: record } };
}

function closing(opened) {
  atTestEnd(() => opened.close());
  return opened;
}

const deliverOne = (sink) =>
  sink.deliver([eventWith("1")], new AbortController().signal, { after: "0", through: "1", memo: null });

describe("a database that the server lacks", () => {
  it.for(["/3", "?db=3"])("is refused as %s, and database 0 is left alone", async (database) => {
    const { open, prefix, redis, keys } = rig(server.url);
    await open().publish("q", "for database 0");
    const url = server.url + database;
    const { errors, logger } = recordingLogger();
    const refusal = { code: "invalid_config", message: expect.stringContaining("has no database 3") };

    const stray = open({ url, logger });
    const { seen } = read(stray, "q");
    // The later tries meet a connection that is being made again.
    for (let tries = 0; tries < 3; tries++)
      await expect(stray.publish("q", 1)).rejects.toMatchObject(refusal);
    await expect(deliverOne(closing(createRedisSink({ url, prefix })))).rejects.toMatchObject(refusal);
    await expect(closing(createRedisWakeups({ url, prefix })).check()).rejects.toMatchObject(refusal);
    await until(() => errors.length > 0);
    expect(errors[0]).toContain("has no database 3");
    expect(seen).toEqual([]);
    expect(await redis.keys(`${prefix}*`)).toEqual([keys.list("q", 0)]);
    expect(await redis.llen(keys.list("q", 0))).toBe(1);
  });

  it("is refused at once when it is no number", () => {
    expect(() => rig(server.url).open({ url: `${server.url}?db=jobs` })).toThrow("url must look like");
  });
});

describe("an ACL user", () => {
  /** A rig, and the URL of a new user with these rules. */
  async function withUser(rules) {
    const made = rig(server.url);
    const name = uniqueName("user");
    const allow = (more) =>
      made.redis.acl("SETUSER", name, ...more.replaceAll("evenkeel:", made.prefix).split(" "));
    await allow(`on >hunter2 ${rules}`);
    return { ...made, allow, url: `redis://${name}:hunter2@127.0.0.1:${server.port}` };
  }
  const forbidden = { code: "forbidden", message: expect.not.stringContaining("hunter2") };

  it("who may not select the database is refused until that is granted", async () => {
    const { open, url, allow, redis, prefix } = await withUser("~* +@all -select");
    const transport = open({ url: `${url}/1` });
    await expect(transport.publish("q", 1)).rejects.toMatchObject(forbidden);
    await allow("+select");
    await until(() => transport.publish("q", 2).then(() => true));
    expect(await read(transport, "q").bodies(1)).toEqual([2]);
    expect(await redis.keys(`${prefix}*`)).toEqual([]);
  });

  it.for(["~other:* +@all", "~* +@all -lpush"])("with %s is refused messages and events", async (rules) => {
    const { open, url, prefix } = await withUser(rules);
    await expect(open({ url }).publish("q", 1)).rejects.toMatchObject(forbidden);
    await expect(deliverOne(closing(createRedisSink({ url, prefix })))).rejects.toMatchObject(forbidden);
  });

  it.for([
    ["~* resetchannels +@all", "publish"],
    ["~* &* +@all -publish", "publish"],
    ["~* &* +@all -subscribe", "subscribe"],
  ])("with %s is refused wake-ups, and a %s logs that once", async ([rules, act]) => {
    const { url, prefix } = await withUser(rules);
    const { errors, logger } = recordingLogger();
    const wakeups = closing(createRedisWakeups({ url, prefix, logger }));
    const use = () => (act === "publish" ? wakeups.publish("work") : wakeups.subscribe("work", () => {}));
    use();
    await until(() => errors.length > 0);
    use();
    await expect(wakeups.check()).rejects.toMatchObject(forbidden);
    await wakeups.close();
    expect(errors).toEqual([expect.stringContaining("NOPERM")]);
  });

  it.for(["time", "hset", "zadd"])(
    "who may not run %s consumes nothing, and loses nothing",
    async (command) => {
      const { open, url, allow, redis, keys } = await withUser(`~* +@all -${command}`);
      await open().publish("q", "kept");
      const { errors, logger } = recordingLogger();
      const { bodies } = read(open({ url, logger }), "q");
      await until(() => errors.length > 0);
      expect(errors[0]).toContain("denied the user");
      expect(await redis.llen(keys.list("q", 0))).toBe(1);
      await allow(`+${command}`);
      expect(await bodies(1)).toEqual(["kept"]);
    },
  );

  it("with the README's rules can do everything", async () => {
    const readme = readFileSync(new URL("../../README.md", import.meta.url), "utf8");
    const made = await withUser(readme.match(/^ACL SETUSER \S+ on \S+ (.*)$/m)[1]);
    const { errors, logger } = recordingLogger();
    const options = { url: `${made.url}/1`, prefix: made.prefix };
    const transport = made.open({ ...options, logger, maxDeliveries: 2, retryDelay: 0 });
    await closing(createRedisWakeups(options)).check();
    await deliverOne(closing(createRedisSink(options)));
    await transport.publish("q", 1);
    read(transport, "q", () => Promise.reject(new Error("no")));
    expect(await read(transport, "q.dead").bodies(1)).toEqual([1]);
    expect(await read(transport, "events").bodies(1)).toMatchObject([{ id: "1" }]);
    expect(errors.join()).not.toContain("denied");
  });
});

it.for([
  ["localhost", ["localhost"]],
  ["127.0.0.1", []],
])("rediss:// to %s sends the server names %j", async ([host, expected]) => {
  const names = [];
  // With no certificate the handshake fails, but only after the client's hello has been read.
  const tls = createServer({
    SNICallback(name, done) {
      names.push(name);
      done(null);
    },
  });
  await once(tls.listen(0, "127.0.0.1"), "listening");
  atTestEnd(() => void tls.close());
  const transport = rig().open({ url: `rediss://${host}:${tls.address().port}?family=4` });
  await expect(transport.publish("q", 1)).rejects.toThrow("handshake failure");
  expect([...new Set(names)]).toEqual(expected);
});
