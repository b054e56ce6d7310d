import { expect, test } from "vitest";
import { gate, many, markup, openDashboard, soon } from "../src/fixtures/browser.js";

export function editorCases() {
  test("a tenant's form speaks its own words, keeps later typing, and does not bring back a deleted tenant", async () => {
    const { page, client, visit, see, press, fill } = await openDashboard();
    await client.tenants.set(markup, {});
    await visit(`#/tenant?id=${encodeURIComponent(markup)}`);
    await page.getByRole("combobox").selectOption("gold");
    await fill("Usage allowance", "soon");
    await press("Save");
    await see(/^Usage allowance must be/);
    await fill("Usage allowance", "100");
    await fill("Rate limit", "5");
    await press("Save");
    await see(/^Rate period must be/);
    await fill("Rate period", "2 m");

    await client.tenants.set(markup, { multiplier: 2 });
    const { released, release } = gate();
    await page.route(/ifMissing/, (route) => released.then(() => route.continue()));
    await press("Save");
    await see("Saving…");
    await fill("Cap", "3");
    release();
    await see("Saved.");
    const saved = {
      tier: "gold",
      usageAllowance: 100,
      rate: { limit: 5, per: 120_000 },
      multiplier: 2,
      cap: null,
    };
    expect(await client.tenants.get(markup)).toMatchObject(saved);
    expect(await page.locator("[name=cap]").inputValue()).toBe("3");

    // The page is kept from noticing, so that it is the server that refuses.
    const blind = gate();
    await page.route(/overview\/tenants\//, (route) => route.abort().then(blind.release));
    await blind.released;
    await client.tenants.delete(markup);
    await press("Save");
    await see("There is no tenant");
    await page.unrouteAll();
    await see("There is no such tenant");
    expect((await client.tenants.list()).tenants).toEqual([]);
    await visit("#/tenant?id=..");
    await see("Use the command line.");
  });

  test("tenants are searched loosely and sorted by backlog, and one with only a schedule has a page", async () => {
    const { page, client, visit, see, fill } = await openDashboard();
    await client.submitMany([...many(1, { tenant: "Café de Zürich" }), ...many(3, { tenant: "zeta" })]);
    await client.schedules.set({ tenant: "newcomer", key: "yearly", job: "nap", cron: "0 0 1 1 *" });
    const names = () =>
      page
        .locator("tbody td:first-child")
        .allInnerTexts()
        .then((texts) => texts.map((text) => text.trim()));
    await visit("#/tenants?prefix=ze");
    await soon(names).toEqual(["zeta"]);
    await page.getByRole("link", { name: "Clear" }).press("Enter");
    await soon(names).toHaveLength(3);
    await page.getByRole("link", { name: "Backlog" }).press("Enter");
    await soon(names).toEqual(["zeta", "Café de Zürich", "newcomer"]);
    await fill("Search", "DE zurich ");
    await page.keyboard.press("Enter");
    await soon(names).toEqual(["Café de Zürich"]);
    await visit("#/schedules");
    await page.getByRole("link", { name: "newcomer" }).click();
    await fill("Cap", "2");
    await page.keyboard.press("Enter");
    await see("Saved.");
  });

  test("a schedule is made, edited and deleted, and shows its next run in its zone and a dropped tick", async () => {
    const { page, store, client, visit, see, press, fill, cells } = await openDashboard();
    await client.tenants.set("acme", { maxBacklog: 1 });
    await visit("#/schedule?tenant=acme");
    const typed = {
      Key: "daily",
      "Job name": "nap",
      Cron: "30 9 * * *",
      "Time zone": "Asia/Tokio",
      Input: '{"id": 9007199254740993}',
    };
    for (const [label, text] of Object.entries(typed)) await fill(label, text);
    await press("Save");
    await see("Send it as a string");
    await fill("Input", '{"id": 7}');
    await press("Save");
    await see(/^Time zone /);
    await fill("Time zone", "Asia/Tokyo");
    await press("Save");
    await see("Next runs");

    for (const count of [1, 2]) {
      await store.advanceClock(86_400_000).then(store.schedules.fire);
      await soon(() => client.jobs.count()).toBe(Math.min(count, 1));
    }
    await visit("#/schedules");
    await soon(() => cells("daily")).toMatchObject({
      Timing: expect.stringContaining("Runs the latest missed tick"),
      "Last outcome": expect.stringMatching(/^Ready.*Tick dropped.*backlog was full$/s),
      "Next run": expect.stringContaining("09:30 GMT+9"),
    });

    await page.getByRole("link", { name: "daily" }).click();
    await fill("Cron", "0 10 * * *");
    await client.schedules.set({
      tenant: "acme",
      key: "daily",
      job: "nap",
      cron: "30 9 * * *",
      input: [1],
      tags: ["kept"],
      timeout: "9s",
    });
    await press("Save");
    await see(/Saved.*10:00/);
    expect(await client.schedules.get("acme", "daily")).toMatchObject({
      cron: "0 10 * * *",
      input: [1],
      tags: ["kept"],
      timeout: 9_000,
    });
    await press("Delete");
    await press("Delete schedule");
    await see("This tenant has no schedules");
  });

  test("tiers are edited, and queues, job types and keys are paused and resumed", async () => {
    const { page, client, visit, see, press, fill, cells } = await openDashboard();
    await visit("#/tiers");
    await page.getByRole("link", { name: "New tier" }).click();
    await fill("Name", "gold");
    await fill("Total cap", "4");
    await press("Save");
    await see("Name must be one that no tier has yet.");
    await fill("Name", "trial");
    await press("Save");
    await see("Tier trial");
    await fill("Weight", "0.5");
    await press("Save");
    await soon(() => client.tiers.list()).toContainEqual(
      expect.objectContaining({ name: "trial", weight: 0.5, totalCap: 4 }),
    );

    const { id } = await client.submit(markup, null, {
      tenant: "acme",
      queue: markup,
      concurrency: { key: markup, limit: 2 },
    });
    for (const [view, code] of Object.entries({
      queues: "queue_paused",
      "job-types": "job_type_paused",
      keys: "key_paused",
    })) {
      await visit(`#/${view}`);
      await page.getByRole("button", { name: `Pause ${markup}` }).press("Enter");
      await press("Pause");
      await soon(async () => (await client.status(id)).reason.code).toBe(code);
      await press(`Resume ${markup}`);
      await soon(async () => (await client.status(id)).reason.code).not.toBe(code);
    }
    await page.getByRole("link", { name: markup }).press("Enter");
    await fill("Limit", "7");
    await press("Save");
    await see("7 (override)");
    expect((await cells("acme")).Waiting).toBe("1");
  });
}
