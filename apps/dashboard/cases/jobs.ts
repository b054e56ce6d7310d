import { setTimeout as sleep } from "node:timers/promises";
import { handle } from "@evenkeel/worker";
import { expect, test } from "vitest";
import { gate, many, markup, openDashboard, soon } from "../src/fixtures/browser.js";

export function jobCases() {
  test("a failed job is found by its error or a pasted id, gives its last reason, and is retried", async () => {
    const { page, client, visit, see, press, fill, work, cells, openTab } = await openDashboard();
    const breaks = () => Promise.reject(new Error(`broke ${markup}`));
    await work([
      handle(markup, (job) => (job.attempt === 1 ? breaks() : "it worked")),
      handle("gives up", (job) => (job.attempt === 1 ? breaks() : job.discard("the file is gone"))),
    ]);
    const { id } = await client.submit(
      markup,
      { note: markup },
      { tenant: markup, maxAttempts: 1, tags: ["march"] },
    );
    await client.submit("gives up", null, { tenant: "Acme Ltd", backoff: { initial: 0 } });
    await soon(() => client.jobs.count({ state: "failed" })).toBe(2);

    await visit("#/jobs");
    await fill("Error contains", "BROKE <b");
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "Clear" }).waitFor();
    await see("2 jobs, newest first.");
    expect((await cells("gives up"))["Why, and tags"]).toBe("the file is gone");
    expect(await cells("march")).toMatchObject({
      Job: expect.stringContaining(id.slice(-8)),
      "Why, and tags": expect.stringContaining(`Error: broke ${markup}`),
    });
    await fill("Tenant", "acme ltd ");
    await page.keyboard.press("Enter");
    await see("Did you mean Acme Ltd?");
    await fill("Job id", ` "${id.toUpperCase()}", `);
    await page.keyboard.press("Enter");
    await see("Why it ended");
    await page.reload();
    await press("Retry");
    await see("it worked");

    const phone = await openTab({ viewport: { width: 375, height: 667 } });
    await phone.visit(`#/job?id=${id}`);
    for (const text of ["Succeeded", '"it worked"'])
      expect((await phone.page.getByText(text, { exact: true }).boundingBox()).y).toBeLessThan(600);
  });

  test("a change by filter goes by what the fields say, is counted first, and tells what really happened", async () => {
    const { page, client, visit, see, press, fill, work, cells } = await openDashboard();
    const { released, release } = gate();
    await work([handle("stubborn", () => released)], { slots: 2 });
    await client.submitMany([
      ...many(2, { job: "stubborn", tenant: "bulk" }),
      ...many(28, { tenant: "bulk", delay: "1h" }),
      ...many(1, { tenant: "kept", delay: "1h" }),
    ]);
    await soon(() => client.jobs.count({ state: "running" })).toBe(2);
    const cancelled = () => client.jobs.count({ state: "cancelled" });

    await visit("#/jobs");
    await see("31 jobs, newest first.");
    await fill("Tenant", "bulk ");
    await press("Cancel matching…");
    await see("Found 30 unfinished jobs with tenant “bulk”");
    await page.keyboard.press("Escape");
    await page.getByRole("link", { name: "Running", exact: true }).press("Enter");
    await see("2 jobs, newest first.");
    expect([page.url().split("#")[1], await cancelled()]).toEqual(["/jobs?tenant=bulk&state=running", 0]);
    await page.getByRole("link", { name: "All", exact: true }).press("Enter");
    await page.getByRole("link", { name: "Next page" }).press("Enter");
    await soon(() => page.locator("tbody tr").count()).toBe(5);
    // Slowly, or it could count as the second half of a double press.
    await page.getByRole("button", { name: "Cancel matching…" }).click({ delay: 700 });
    await press("Cancel 30 jobs");
    await see("Cancelled 28 jobs. Asked 2 running jobs to stop.");
    release();
    expect(await cancelled()).toBe(28);

    const twin = { tenant: "twins", queueingLock: "one", delay: "1h" };
    const { id } = await client.submit("nap", null, twin);
    await client.cancel(id);
    await client.submit("nap", null, twin);
    await visit(`#/job?id=${id}`);
    await press("Retry");
    await see(
      "The job is cancelled, and will not run. A job with the same queueing lock waits in its place.",
    );
    await visit("#/jobs");
    await press("Retry matching…");
    await press("Retry 29 jobs");
    await see("Retried 29 jobs. 1 was cancelled at once");

    await client.submitMany(
      many(2, { job: "locked", tenant: "acme", lock: "invoice:7", queue: "elsewhere" }),
    );
    await visit("#/jobs?state=blocked");
    expect((await cells("locked"))["Why, and tags"]).toContain("invoice:7");
  });

  test("a double click is one action, and rows stay put under the pointer", async () => {
    const { page, client, visit, see, button, row } = await openDashboard();
    await client.submitMany(many(5, { tenant: "acme", delay: "1h" }));
    await client.jobs.cancel({ tenant: "acme" });
    await client.queues.pause("default");
    async function clickTwice(locator) {
      await locator.hover();
      for (const _ of [1, 2]) await Promise.all([page.mouse.down(), page.mouse.up(), sleep(200)]);
    }
    const ids = () => page.locator("tbody code").allInnerTexts();

    await visit("#/jobs?state=cancelled");
    await see("5 jobs");
    const before = await ids();
    await clickTwice(row("").first().getByRole("button"));
    await see("4 jobs, newest first.");
    expect([await ids(), await row("").first().getByRole("button").count()]).toEqual([before, 0]);
    await page.mouse.move(0, 0);
    await soon(ids).toEqual(before.slice(1));
    expect(await client.jobs.count({ state: "cancelled" })).toBe(4);

    await visit("#/queues");
    await clickTwice(button("Resume default"));
    await button("Pause default").waitFor();
    expect(await page.locator("dialog").count()).toBe(0);
  });
}
