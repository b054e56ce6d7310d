import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { handle } from "@evenkeel/worker";
import { expect, test } from "vitest";
import { many, markup, openDashboard, soon, untilStopped } from "../src/fixtures/browser.js";

export function shareCases() {
  test("among 200 equal tenants and a flood, each is entitled to 0.5%, the flood comes first, and there is a verdict", async () => {
    const { page, client, visit, see, work, cells } = await openDashboard();
    for (const from of [0, 100])
      await client.submitMany(
        Array.from({ length: 2_000 }, (_, index) => ({ job: "nap", tenant: `t${from + (index % 100)}` })),
      );
    await client.submitMany(many(10_000, { tenant: "the flood" }));
    await visit("#/shares");
    await see("No worker for sm");
    const entitled = () => page.locator("[data-label=Entitled]").allInnerTexts();
    await soon(async () => [...new Set(await entitled())]).toEqual(["0.5%"]);

    await work([handle("nap", () => sleep(100))], { slots: 8 });
    await see("Everyone is getting their share");
    await soon(() => client.jobs.count({ state: "succeeded" })).toBeGreaterThan(300);
    await soon(async () => [...new Set(await entitled())]).toEqual(["0.5%"]);
    expect((await cells("")).Tenant).toBe("the flood");
  });

  test("a raised tier is no alarm, a capped tenant is steadily at its cap, and a hidden tab rests", async () => {
    const { page, client, requests, visit, see, work, cells } = await openDashboard();
    await client.tenants.set(markup, { tier: "silver" });
    await client.tenants.set("capped", { cap: 1, tier: "silver" });
    await client.tenants.set("resting", { paused: true });
    for (const tenant of [markup, "small", "capped", "resting"])
      await client.submitMany(many(2_500, { tenant }));
    await work([handle("nap", () => sleep(50))], { slots: 4 });
    await visit("#/shares");
    await see("Everyone is getting their share");

    const hide = (value) =>
      page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
        return new Promise((resolve) => setTimeout(resolve, 300));
      }, value);
    await hide(true);
    const before = requests.length;
    await sleep(3_500);
    expect(requests.slice(before)).toEqual([]);
    await client.tenants.set("small", { tier: "silver" });

    // Each return to the tab reads the shares again.
    for (let look = 0; look < 6; look++) {
      await Promise.all([page.waitForResponse(/overview\/shares/), hide(true).then(() => hide(false))]);
      await page.locator(".stale").first().waitFor({ state: "detached" });
      expect([
        (await cells("capped")).Status,
        await page.getByText(/below (its|their) share/i).count(),
      ]).toEqual(["At its cap", 0]);
    }
    const { Status, Gets, Entitled } = await cells(markup);
    expect(Status).toBe("On share");
    expect(Math.abs(Number.parseFloat(Gets) - Number.parseFloat(Entitled))).toBeLessThan(12);
    expect(await cells("resting")).toMatchObject({ Status: "Paused", Gets: "0.0%", Entitled: "0.0%" });
  });

  test("a tenant behind another's long jobs shows its wait, and its page says why, also for a past range", async () => {
    const { page, store, client, visit, see, work, cells } = await openDashboard({
      flags: ["--lease", "10m"],
    });
    await work([handle("nap", untilStopped)]);
    await client.submit("nap", null, { tenant: "hog" });
    await soon(() => client.jobs.count({ state: "running" })).toBe(1);
    await client.submit("nap", null, { tenant: "waits" });
    await client.tenants.set("rests", { paused: true });
    await client.submit("nap", null, { tenant: "rests" });
    await soon(async () => (await store.insight.overview.tenant("rests")).shares.length).toBe(1);
    for (let step = 0; step < 7; step++) await store.advanceClock(10_000).then(store.usage.record);

    await visit("#/shares");
    expect((await cells("waits"))["Oldest wait"]).toMatch(/^1\.[2-9]m$/);
    await see("because long jobs hold every slot");
    await page.getByRole("link", { name: "waits", exact: true }).click();
    await see("no job started, and up to 1 job waited");
    await see("Every slot was taken");
    await page.getByRole("img", { name: /What held it back/ }).waitFor();

    const now = +(await store.insight.overview.now());
    await store.advanceClock(3 * 3_600_000);
    const ends = (from, to) => `from=${new Date(from).toISOString()}&to=${new Date(to).toISOString()}`;
    await visit(`#/tenant?id=rests&${ends(now - 600_000, now)}`);
    await see("It was paused");
    await visit(`#/tenant?id=rests&${ends(now - 9_000_000, now - 7_200_000)}`);
    await see("Nothing was due");
    await visit(`#/tenant?id=rests&${ends(now, now - 600_000)}`);
    await page
      .getByRole("alert")
      .filter({ hasText: /from|to/ })
      .waitFor();
    await page.getByRole("link", { name: "6h" }).click();
    await see("In the last 6 hours");
  });

  test("usage is grouped as asked and downloads with the token, and a bad zone is refused by name", async () => {
    const { page, client, visit, see, press, fill, work, cells } = await openDashboard({
      hasTokens: true,
      role: "client",
    });
    await work([handle("nap", () => sleep(5))]);
    await client.submitMany([...many(3, { tenant: "=acme" }), ...many(1, { tenant: markup })]);
    await soon(() => client.jobs.count({ state: "succeeded" })).toBe(4);
    await visit("#/usage");
    await page.getByRole("link", { name: "Job name" }).click();
    await soon(() => cells("=acme")).toMatchObject({ "Job name": "nap", Attempts: "3", Succeeded: "3" });
    const [file] = await Promise.all([page.waitForEvent("download"), press("Download CSV")]);
    const lines = readFileSync(await file.path(), "utf8")
      .trim()
      .split(/\r?\n/);
    expect(lines).toEqual([
      expect.stringContaining("tenant,name,attempts"),
      expect.stringContaining("leak"),
      expect.stringMatching(/=acme"?,nap,3,3,0/),
    ]);
    await fill("Time zone", "Mars/Olympus");
    await press("Filter");
    await see(/^Time zone .*Mars.Olympus/);
  });
}
