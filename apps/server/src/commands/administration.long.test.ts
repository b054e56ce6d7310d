import { freePort, openStore, postgresUrl, until } from "@evenkeel/test-support";
import { defineJob, handle } from "@evenkeel/worker";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { applyConfig } from "../config/apply-config.js";
import { checkConfig } from "../config/check-config.js";
import { lockFolder } from "../database/folder-lock.js";
import { tempFile, tempFolder } from "../fixtures/command.js";
import { openHttp } from "../fixtures/http.js";
import { runHere } from "../fixtures/in-process.js";

async function openCommands() {
  const http = await openHttp();
  const { url } = await http.dispatcher.listen({ port: 0 });
  const run = (line, ...more) => runHere(...line.split(" "), ...more, "--url", url);
  async function json(line, ...more) {
    const { code, stdout, stderr } = await run(line, ...more, "--json");
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  }
  return { ...http, run, json };
}

test("a job is submitted, fails, shows why in harmless text, and is retried and deleted", async () => {
  const { run, json, work } = await openCommands();
  const halve = ({ input, attempt }) =>
    attempt === 1 ? Promise.reject(new Error("bad \u001b[2J luck")) : input / 2;
  await work([handle(defineJob("halve"), halve)]);
  const failed = await run("jobs submit halve --tenant acme --input 8 --max-attempts 1 --wait 30s");
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining("bad \\u001b[2J luck") });

  const [{ id }] = (await json("jobs list --state failed,cancelled")).jobs;
  expect((await run("jobs list")).stdout).toMatch(/^ID +TENANT.*\n\S+ +acme +halve +default +failed/);
  expect((await run("jobs list")).stdout).toContain("attempts_exhausted  Error: bad \\u001b[2J luck");
  expect((await run("jobs show", id)).stdout).toMatch(/^costMs +\d+\ncpuMs +\d+$/m);
  expect((await run("jobs show", id)).stdout).toContain("error: Error: bad \\u001b[2J luck");
  expect((await run("jobs retry --error luck --dry-run")).stdout).toBe("1 job would be retried.\n");
  expect((await run("jobs retry --dry-run", id)).code).toBe(2);
  expect((await run("jobs delete")).code).toBe(2);
  await json("jobs retry", id);
  await until(async () => (await json("jobs show", id)).output === 4);
  await json("jobs delete", id);
  expect((await run("jobs show", id)).code).toBe(1);
});

test("a file with a bad line stores nothing, and a good one is submitted with a progress bar", async () => {
  const { run } = await openCommands();
  const good = '{"name":"a","idempotencyKey":"k"}\n{"name":"a","idempotencyKey":"k"}\n{"name":"b"}\n';
  const bad = await run("jobs submit --tenant acme --file", tempFile("jobs.jsonl", `${good}{"name":7}`));
  expect(bad).toMatchObject({ code: 2, stderr: expect.stringContaining("line 4: name must be") });
  expect((await run("jobs count")).stdout).toBe("0\n");
  expect((await run("jobs submit --file", tempFile("jobs.jsonl", "\n"))).stderr).toContain("no jobs in");
  expect(await run("jobs submit --tenant acme --file", tempFile("jobs.jsonl", good))).toEqual({
    code: 0,
    stdout: "Submitted 3 jobs: 2 created, 1 duplicate, 0 replaced.\n",
    stderr: expect.stringContaining("█ 100%"),
  });
});

test("a wait that runs out says what holds the job up", async () => {
  const { run } = await openCommands();
  await run("queues pause mail");
  expect(await run("jobs submit a --tenant acme --queue mail --wait 50ms")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/did not finish within 50ms.* Its state is ready \(queue_paused\)/),
  });
});

test("a line that only the server can refuse is reported by its number in the file", async () => {
  const { dispatcher } = await openHttp();
  const token = "acme-acme-acme-acme";
  const { url } = await dispatcher.listen({
    port: 0,
    tokens: [{ token, role: "client", tenants: ["acme"] }],
  });
  const file = tempFile("jobs.jsonl", '{"tenant":"acme"}\n\n{"tenant":"other"}\n');
  const { stderr } = await runHere("jobs", "submit", "a", "--file", file, "--url", url, "--token", token);
  expect(stderr).toMatch(/Line 3: .*"other"\. Nothing was submitted/);
});

test("doctor and migrate say so when they are left with an embedded database that is in use", async () => {
  const folder = tempFolder();
  onTestFinished((await lockFolder(folder)).release);
  expect(await runHere("doctor", "--data-dir", folder)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("only while its server is stopped"),
  });
  expect((await runHere("migrate", "--data-dir", folder)).stderr).toContain("With no --database-url");
});

test("tenants, queues and schedules are changed and listed", async () => {
  const { run, json } = await openCommands();
  expect(await json("tenants set acme --tier gold --cap 3 --rate 100/1m")).toMatchObject({
    weight: 8,
    cap: 3,
    rate: { limit: 100, per: 60_000 },
  });
  expect(await json("tenants set acme --cap none")).toMatchObject({ tier: "gold", cap: null });
  expect((await run("tenants pause acme")).stdout).toMatch(/^paused +yes$/m);
  expect((await run("tenants pause acmee")).code).toBe(1);
  expect((await run("tenants list")).stdout).toMatch(/\nacme +gold +8 /);

  await json("queues pause mail");
  expect((await run("queues list")).stdout).toMatch(/^mail +yes/m);

  const schedule = await json(
    "schedules set acme nightly --name a --input null --time-zone Europe/Paris --cron",
    "30 2 * * *",
  );
  expect(schedule).toMatchObject({ input: null, timeZone: "Europe/Paris" });
  expect((await run("schedules list")).stdout).toContain("30 2 * * *  Europe/Paris");
  expect((await run("schedules show acme nightly")).stdout).toMatch(/^timeout +1h$/m);
  await json("schedules delete acme nightly");
  expect((await run("schedules list")).stdout).toBe("No schedules.\n");
});

test("a schedule is shown in words, with its next runs on the zone's clocks", async () => {
  const { run } = await openCommands();
  const { stdout } = await run("schedules set acme weekly --name a --time-zone JST --cron", "30 9 * * 1");
  expect(stdout).toContain("At 09:30, only on Monday (Asia/Tokyo).");
  expect(stdout.match(/T00:30:00.000Z {2}Monday.*09:30:00/g)).toHaveLength(5);
});

test("files and flags refuse a new name with an invisible edge, and take one that the API made", async () => {
  const { run, dispatcher } = await openCommands();
  const file = tempFile("jobs.jsonl", '{"name":"a","tenant":"acme"}\n{"name":"a","tenant":"acme "}\n');
  expect((await run("jobs submit --file", file)).stderr).toMatch(
    /line 2: tenant "acme " starts or ends.*Nothing was/,
  );
  for (const [line, ...more] of [
    ["jobs submit --tenant acme", "a\u200b"],
    ["jobs submit a --tenant acme --queue", "\u00a0mail"],
    ["tenants set", "acme\r"],
    ["queues pause", "mail "],
    ["schedules set --name a --cron @daily acme", "nightly "],
  ]) {
    expect(await run(line, ...more), line).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("invisible"),
    });
  }
  const config = checkConfig({ schedules: [{ tenant: "acme ", key: "k", name: "a", cron: "@daily" }] }, {});
  await expect(applyConfig(config, dispatcher.service)).rejects.toThrow('schedules[0].tenant "acme " starts');
  expect((await run("jobs count")).stdout).toBe("0\n");

  for (const id of ["acme", "acme ", "acme\u200b"]) await dispatcher.service.tenants.set(id, {});
  expect((await run("jobs submit --file", file)).code).toBe(0);
  await applyConfig(config, dispatcher.service);
  expect(
    (await run("tenants list")).stdout
      .match(/^.*(?= +free)/gm)
      .map((id) => id.trim())
      .sort(),
  ).toEqual(['"acme "', "acme", "acme\\u200b"]);
  expect(await run("jobs submit a --tenant acme --lock", "door ")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('The key "door "'),
  });
});

test("pausing a queue that no job has used works, and says what the name may have meant", async () => {
  const { run } = await openCommands();
  await run("jobs submit file.extract --tenant acme --queue files");
  expect(await run("queues pause file.extract")).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(
      /No queue named "file.extract" has been used.*name of a job.*queue "files".*evenkeel job-types pause/,
    ),
  });
  expect((await run("queues pause file.extract")).stderr).toMatch(/already paused.*No queue named/s);
  expect((await run("queues pause files")).stderr).toBe("");
  expect((await run("queues resume filse")).stderr).toMatch(/Nothing changed.*Did you mean "files"/s);
  expect((await run("queues resume files")).stderr).toBe("");
});

test("a key is listed, shown, overridden and paused, with a note on a repeat or an unknown name", async () => {
  const { run, json, work } = await openCommands();
  await work([handle(defineJob("sync"), () => {})]);
  await json(
    "jobs submit sync --tenant acme --wait 30s --rate-limits",
    '[{"key":"crm","limit":9,"per":"1h","units":4}]',
  );
  expect((await run("keys list")).stdout).toMatch(/^crm +rate +tenant +acme +9\/1h +no +4 +0 +no/m);
  expect((await run("keys show crm --tenant acme")).stdout).toMatch(/^acme +1 +4 +0/m);
  expect(await run("keys show crm")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("give the tenant"),
  });
  expect(await json("keys set crm --tenant acme --limit 5 --per 2h")).toMatchObject({
    limit: 5,
    per: 7_200_000,
  });
  expect(await json("keys set crm --tenant acme --limit none")).toMatchObject({
    limit: 9,
    overridden: false,
  });
  expect(await run("keys set crm --tenant acme")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("limit"),
  });
  expect(await run("keys pause crm --tenant acme")).toMatchObject({ code: 0, stderr: "" });
  expect((await run("keys pause crm --tenant acme")).stderr).toMatch(/Nothing changed.*already paused/);
  expect((await run("keys resume cmr --tenant acme")).stderr).toContain("No such key");
  expect(await json("keys resume crm --tenant acme")).toMatchObject({ paused: false });
});

test("a job type is paused, listed and resumed, with a note on a repeat or an unknown name", async () => {
  const { run, json } = await openCommands();
  const { id } = await json("jobs submit file.extract --tenant acme");
  expect(await run("job-types pause file.extract")).toMatchObject({ code: 0, stderr: "" });
  expect((await run("job-types list")).stdout).toMatch(/^file.extract +yes +0/m);
  expect((await run("jobs show", id)).stdout).toContain("job_type_paused");
  expect((await run("job-types pause file.extract")).stderr).toMatch(/Nothing changed.*already paused/);
  expect((await run("job-types pause file.extrcat")).stderr).toMatch(/No recent job.*mean "file.extract"/);
  expect(await json("job-types resume file.extract")).toEqual({
    name: "file.extract",
    paused: false,
    running: 0,
  });
});

test("a cancel that changes nothing says so, and a job's failures stand beside their limit", async () => {
  const { run, json, work } = await openCommands();
  await work([handle("nap", (job) => (job.attempt < 5 ? job.snooze(0) : null))]);
  const { id } = await json("jobs submit nap --tenant acme --max-attempts 3 --wait 30s");
  expect((await run("jobs show", id)).stdout).toMatch(/^attempt +5\nfailures +0 of 3 \(maxAttempts\)$/m);
  expect(await run("jobs cancel", id)).toMatchObject({
    code: 0,
    stderr: "evenkeel: Nothing changed: the job had already succeeded.\n",
  });
  const later = await json("jobs submit nap --tenant acme --delay 1h");
  expect((await run("jobs cancel", later.id)).stderr).toBe("");
  expect((await run("jobs cancel", later.id)).stderr).toContain("already cancelled");
});

test("a job's page shows the causes of its error", async () => {
  const { run, json, work } = await openCommands();
  await work([handle("call", () => Promise.reject(new Error("failed", { cause: { code: "ECONNRESET" } })))]);
  expect((await run("jobs submit call --tenant acme --max-attempts 1 --wait 30s")).stderr).toContain(
    "ECONNRESET",
  );
  const [{ id }] = (await json("jobs list --error ECONNRESET")).jobs;
  expect((await run("jobs show", id)).stdout).toMatch(/Error: failed\n +at .*Details: code ECONNRESET/s);
});

test("doctor fails on a missing schema until migrate has run", async () => {
  const { schema } = await openStore();
  const client = new pg.Client(postgresUrl());
  await client.connect();
  await client.query(`drop schema ${schema} cascade`).finally(() => client.end());
  const run = (...args) => runHere(...args, "--database-url", postgresUrl(), "--schema", schema);

  expect(await run("doctor")).toMatchObject({ code: 1, stdout: expect.stringMatching(/schema +fail/) });
  expect((await run("migrate")).stdout).toMatch(/^Applied /);
  expect((await run("migrate")).stdout).toBe("The schema is up to date.\n");
  expect(await run("doctor")).toMatchObject({ code: 0, stdout: expect.stringMatching(/dispatchers +warn/) });
});

test("doctor finds counts that a delete by hand has left wrong, and --repair mends them", async () => {
  const store = await openStore();
  const run = (...args) => runHere(...args, "--database-url", postgresUrl(), "--schema", store.schema);
  await run("jobs", "submit", "a", "--tenant", "acme");
  await store.rounds.run({ leaseMs: 1_000 });
  const client = new pg.Client(postgresUrl());
  await client.connect();
  await client.query(`delete from ${store.schema}.jobs`).finally(() => client.end());

  expect(await run("doctor")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/counts +fail .*"acme"/),
  });
  expect(await run("doctor", "--repair")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/repair +ok +Mended: .*"acme".*counts +ok/s),
  });
  expect(await store.queues.list()).toMatchObject([{ ready: 0 }]);
});

test("doctor names a lane with no worker and a sink that is behind", async () => {
  const { store } = await openHttp();
  const run = (...args) => runHere(...args, "--database-url", postgresUrl(), "--schema", store.schema);
  await run("jobs", "submit", "a", "--tenant", "acme", "--size", "lg");
  await store.sinks.claim("audit", "someone", 60_000);
  await store.sinks.save("audit", "someone", { lastError: "status 500" });
  await until(async () => (await store.outbox.bounds()).latest !== "0");

  const { code, stdout } = await run("doctor", "--strict");
  expect(code).toBe(1);
  expect(stdout).toMatch(/lanes +warn +The queue "default" has 1 ready lg job and no worker/);
  expect(stdout).toMatch(/sinks +warn +The sink "audit" is 1 event .* status 500/);
});

test("an unreachable database or dispatcher gets one line, with no password", async () => {
  const port = await freePort();
  const database = ["--database-url", `postgres://app:hunter2@127.0.0.1:${port}/app`];
  for (const args of [
    ["migrate", ...database],
    ["queues", "list", "--url", `grpc://127.0.0.1:${port}`],
  ]) {
    const { code, stderr } = await runHere(...args);
    expect({ code, stderr }).toEqual({
      code: 1,
      stderr: expect.stringMatching(new RegExp(`^evenkeel: .*${port}.*\n$`)),
    });
    expect(stderr).not.toContain("hunter2");
  }
});

test("help exits with 0, and a mistyped flag with 2 and a suggestion", async () => {
  expect(await runHere("serve", "--help")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Examples:"),
  });
  expect(await runHere("serve", "--http-prot", "1")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--http-port"),
  });
  const weighted = async (...flags) => (await runHere("worker", "a.js", "--queue-weights", ...flags)).stderr;
  expect(await weighted("mail=0")).toContain("--queue-weights mail");
  expect(await weighted("mail")).toContain("mail=3,reports=1");
  expect(await weighted("mail=1", "--queues", "mail")).toContain("cannot be used with --queue-weights");
  expect((await runHere("worker", "a.js", "--slots", "many")).stderr).toContain('number or "auto"');
  expect((await runHere("serve", "--on-demand", "md,mail:xl")).stderr).toContain(
    "A size in --on-demand must",
  );
  expect((await runHere("serve", "--preempt-after", "soon")).stderr).toContain("--preempt-after must be");
  expect(await runHere("serve", "--lease", "soon")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--lease must be"),
  });
});

test("jobs logs follows a running job to its end, in harmless text", async () => {
  const { run, json, work, dispatcher } = await openCommands();
  let finish = () => {};
  const talk = async ({ log }) => {
    log.info("first \u001b[2J\nforged", { page: 1 });
    await new Promise((resolve) => (finish = resolve));
    log.error("last");
  };
  await work([handle("talk", talk)]);
  const { id } = await json("jobs submit talk --tenant acme");
  await until(async () => (await dispatcher.service.logs(id)).lines.length > 0);
  const following = run("jobs logs --follow", id);
  await until(() => process.stdout.write.mock.calls.length > 0);
  finish();
  expect((await following).stdout).toMatch(
    /^\S+ {2}#1 {2}info +first \\u001b\[2J\\\w+forged {2}{"page":1}\n.* error +last\n$/,
  );
  expect(await json("jobs logs", id)).toMatchObject({
    lines: [{ level: "info" }, { level: "error" }],
    dropped: 0,
  });
});

test("a job is submitted with tags and onFailure, found by a tag, and run now", async () => {
  const { run, json } = await openCommands();
  const { id } = await json("jobs submit x --tenant acme --delay 1h --tags a,b --on-failure alert");
  await json("jobs submit x --tenant acme");
  expect((await json("jobs list --tag b")).jobs).toMatchObject([{ id, tags: ["a", "b"] }]);
  expect(await json("jobs run-now", id)).toMatchObject({ state: "ready" });
  expect((await run("jobs run-now", id)).stderr).toContain("Nothing changed");
});

test("a job's steps and children are shown, and a notification ends its wait", async () => {
  const { run, json, work } = await openCommands();
  const parent = async (job) => {
    await job.step("bad \u001b[2J name", () => ({ pages: 2 }));
    await job.call("index", "child");
    return (await job.waitFor("review", { timeout: "3d" })).payload;
  };
  await work([handle("parent", parent), handle("child", () => "built")]);
  const { id } = await json("jobs submit parent --tenant acme");
  await until(async () => (await json("jobs show", id)).reason?.key === "review");
  const { stdout } = await run("jobs show", id);
  expect(stdout).toMatch(/^children +1: 1 succeeded, 0 failed, 0 cancelled$/m);
  expect(stdout).toMatch(/^bad \\u001b\[2J name +step +1 .* \{"pages":2\}$/m);
  expect(stdout).toMatch(/^review +waitFor +\d +not yet/m);
  expect(stdout).toMatch(/^Children:\nID .*\n\S+ +acme +child +default +succeeded/m);
  expect((await json("jobs steps --limit 1", id)).steps).toMatchObject([{ value: { pages: 2 } }]);
  expect(await json("jobs count --parent", id)).toEqual({ count: 1 });

  expect((await run("jobs notify", id, "review", "--payload", "{yes")).code).toBe(2);
  expect((await run("jobs notify", id, "review", "--payload", "[true]")).stdout).toBe(
    "1 notification sent.\n",
  );
  expect(await until(async () => (await json("jobs show", id)).output)).toEqual([true]);
  expect((await run("jobs notify", id, "review")).code).toBe(1);
});
