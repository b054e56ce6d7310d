import { spawnTs } from "@evenkeel/test-support";
import { handle } from "@evenkeel/worker";
import { expect, test } from "vitest";
import { many, markup, openDashboard, soon, untilStopped } from "../src/fixtures/browser.js";

export function healthCases() {
  test("an empty server says so, all is well with a worker, and a failed request is never healthy", async () => {
    const { page, client, visit, see, work, cells } = await openDashboard();
    await visit();
    await see("No jobs yet");
    const empties = {
      Tenants: "No tenants yet",
      Queues: "No queues yet",
      Workers: "No worker is connected",
      Schedules: "No schedules yet",
      Keys: "No key is in use",
      Usage: "No usage in this period",
    };
    for (const [name, text] of Object.entries(empties)) {
      await page.getByRole("link", { name, exact: true }).press("Enter");
      await see(text);
    }
    await client.submit("nap", null, { tenant: "acme" });
    await visit("#/overview");
    await see("default · sm: No worker for sm");
    await work([handle("nap", untilStopped)]);
    await see("All is well");

    await page.route("**/v1/sinks", (route) => route.fulfill({ status: 502, body: "Bad gateway" }));
    await see("Not known");
    await see("with status 502");
    expect(await page.getByText("All is well").count()).toBe(0);
    await page.route("**/v1/overview/lanes", (route) => route.abort());
    await visit("#/queues");
    await see("The server did not answer.");
    expect((await cells("default")).Status).toBe("Not known");
  });

  test("a starved queue, a missing handler, failures and a failing sink each show with their cause", async () => {
    const { page, store, client, visit, see, work, cells } = await openDashboard({
      flags: ["--lease", "10m"],
    });
    const breaks = handle("breaks", () => Promise.reject(new Error(markup)));
    await work([breaks], { queues: ["odd"] });
    await client.submitMany(many(2, { tenant: "acme", queue: "first" }));
    await work([handle("nap", untilStopped)], { queues: ["first", "second"] });
    await soon(() => client.jobs.count({ state: "running" })).toBe(1);
    await client.submit("nap", null, { tenant: "acme", queue: "second" });
    await client.submit("unheard", null, { tenant: "acme", queue: "odd" });
    await client.submitMany(many(3, { job: "breaks", tenant: "acme", queue: "odd", maxAttempts: 1 }));
    await store.sinks.claim("audit", "a server", 600_000);
    await store.sinks.save("audit", "a server", { lastError: "connection refused" });
    await store.advanceClock(12_000);

    await visit();
    await see("second · sm: Starved");
    await see("its workers are busy with first · sm");
    await see("no handler for unheard");
    await see("breaks: 3 jobs failed");
    await see("Sink audit: Failing");
    await soon(() => cells("breaks")).toMatchObject({
      "Failed for good": "3",
      "Last cause": `Error: ${markup}`,
    });
    await page.getByRole("link", { name: "Queues", exact: true }).click();
    await page.getByRole("table", { name: "Queues" }).waitFor();
    await soon(async () => [(await cells(/^second/)).Status, (await cells(/^odd/)).Status]).toEqual([
      "Starved",
      "No handler",
    ]);
  });

  test("a worker shows all its jobs, and when killed is not responding and then gone, with what it ran", async () => {
    const { store, client, grpcUrl, visit, see, cells } = await openDashboard({ flags: ["--lease", "12s"] });
    const tenants = Array.from({ length: 8 }, (_, index) => `tenant-${index}`);
    await client.submitMany(tenants.map((tenant) => ({ job: "export", tenant })));
    const worker = spawnTs(new URL("../src/fixtures/doomed-worker.ts", import.meta.url), [grpcUrl]);
    const jobs = async () => (await cells("export")).Jobs.match(/export for tenant-\d/g).sort();
    const all = tenants.map((tenant) => `export for ${tenant}`);
    await visit("#/workers");
    await soon(jobs).toEqual(all);

    worker.kill("SIGKILL");
    await soon(async () => (await cells("export")).Status).toBe("Not responding");
    await store.advanceClock(1_800_000);
    await soon(() => client.jobs.count({ state: "running" })).toBe(0);
    await soon(() => cells("export")).toMatchObject({
      Status: "Gone",
      Jobs: expect.stringMatching(/now (ready|scheduled)/),
    });
    expect(await jobs()).toEqual(all);
    await visit("#/overview");
    await see("1 worker is gone");
    await see("with 8 jobs running at the time");
    await store.advanceClock(1_830_000);
    await visit("#/workers");
    await see("No worker is connected");
  });
}
