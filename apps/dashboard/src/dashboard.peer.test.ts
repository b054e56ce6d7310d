import { setTimeout as sleep } from "node:timers/promises";
import { handle } from "@evenkeel/worker";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { tempFile } from "../../server/src/fixtures/command.js";
import { build, launch, openDashboard } from "./fixtures/browser.js";

vi.setConfig({ testTimeout: 120_000 });

let browser: Browser;
beforeAll(async () => {
  build();
  browser = await launch();
});
afterAll(() => browser?.close());

const markup = '<b class="leak">a/b?c#d&e%</b>';
const many = (count, job) => Array.from({ length: count }, () => ({ job: "nap", ...job }));

test("the first view shows who gets their share and why others do not, and rests in a hidden tab", async () => {
  const { page, client, requests, visit, see, work } = await openDashboard(browser);
  await client.tenants.set(markup, { tier: "silver" });
  await client.tenants.set("resting", { paused: true });
  for (const tenant of [markup, "small", "resting"]) await client.submitMany(many(4_000, { tenant }));
  await visit();
  await see("No worker can take these jobs");

  await work([handle("nap", () => sleep(50))], 2);
  await see("Everyone is getting their share");
  const cells = (tenant) =>
    page.getByRole("row").filter({ hasText: tenant }).getByRole("cell").allInnerTexts();
  const [name, status, gets, entitled] = await cells(markup);
  expect([name, status, entitled]).toEqual([markup, "On share", "80.0%"]);
  expect(Math.abs(Number.parseFloat(gets) - 80)).toBeLessThan(10);
  expect((await cells("resting")).slice(1, 4)).toEqual(["Paused", "0.0%", "0.0%"]);
  expect(await page.locator(".leak").count()).toBe(0);

  const hide = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
      return new Promise((resolve) => setTimeout(resolve, 500));
    }, value);
  await hide(true);
  const before = requests.length;
  await sleep(4_000);
  expect(requests.slice(before)).toEqual([]);
  await Promise.all([page.waitForRequest(/v1\/shares/), hide(false)]);
  expect(requests.filter((url) => /v1\/(jobs|tenants)/.test(url))).toEqual([]);
});

test("a failed job is found by its error, read as text and retried; a bulk change is counted first", async () => {
  const { page, client, visit, see, press, work } = await openDashboard(browser);
  const fails = (job) => (job.attempt === 1 ? Promise.reject(new Error(`broke ${markup}`)) : markup);
  const worker = await work([handle(markup, fails)]);
  const { id } = await client.submit(markup, { note: markup }, { tenant: markup, maxAttempts: 1 });
  await expect(client.result(id)).rejects.toMatchObject({ code: "job_failed" });
  await client.submitMany([
    ...many(30, { tenant: "bulk", delay: "1h" }),
    ...many(1, { tenant: "kept", delay: "1h" }),
  ]);

  await visit("#/jobs");
  await page.getByLabel("Error contains").fill("BROKE <b");
  await page.keyboard.press("Enter");
  await see(`Error: broke ${markup}`);
  await page.getByRole("link", { name: markup }).first().click();
  await page.reload();
  await see("Why it ended");
  await see(`broke ${markup}`);
  expect(await page.locator(".leak").count()).toBe(0);
  await press("Retry");
  await see("Succeeded");
  await visit("#/workers");
  await see(worker.id.slice(0, 8));

  await visit("#/jobs?tenant=bulk");
  await page.getByRole("link", { name: "Next page" }).click();
  await expect.poll(() => page.locator("tbody tr").count(), { timeout: 30_000 }).toBe(5);
  await press("Cancel");
  await press("Cancel job");
  await see("The job is cancelled.");
  const cancelled = () => client.jobs.count({ state: "cancelled" });
  await press("Cancel matching…");
  await see("Found 29 unfinished jobs with tenant “bulk”");
  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
  expect(await cancelled()).toBe(1);
  await press("Cancel matching…");
  await press("Cancel 29 jobs");
  await see("Cancelled 29 jobs.");
  expect(await cancelled()).toBe(30);
  await visit("#/jobs");
  await press("Retry matching…");
  await press("Retry 30 jobs");
  await see("Retried 30 jobs.");
  expect(await cancelled()).toBe(0);
});

test("an empty server says so; then tenants are edited, queues paused, and an outage is survived", async () => {
  const { page, client, visit, see, press } = await openDashboard(browser);
  await visit();
  await see("No jobs yet");
  for (const text of ["No tenants yet", "No queues yet", "No worker is connected", "No schedules yet"]) {
    await page.getByRole("link", { name: text.split(" ")[1] }).press("Enter");
    await see(text);
  }
  await client.schedules.set({ tenant: markup, key: markup, job: "nap", cron: "0 0 1 1 *" });
  await see("0 0 1 1 *");

  const { id } = await client.submit("nap", null, { tenant: markup, queue: markup });
  await page.getByRole("link", { name: markup }).click();
  await page.getByRole("combobox").selectOption("gold");
  await page.locator("[name=cap]").fill("3");
  await page.locator("[name=usageAllowance]").fill("soon");
  await press("Save");
  await see(/usageAllowance must be/);
  await client.tenants.set(markup, { multiplier: 2 });
  await page.locator("[name=usageAllowance]").fill("2h");
  await press("Save");
  await see("Saved.");
  const saved = { tier: "gold", cap: 3, usageAllowance: 7_200_000, multiplier: 2, maxBacklog: null };
  expect(await client.tenants.get(markup)).toMatchObject(saved);

  await visit("#/queues");
  await press(`Pause ${markup}`);
  await press("Pause");
  await see(`Paused ${markup}.`);
  expect((await client.status(id)).reason.code).toBe("queue_paused");
  expect(await page.locator(".leak").count()).toBe(0);

  await page.context().setOffline(true);
  await see("What is shown may be out of date.");
  await page.context().setOffline(false);
  await page.getByRole("alert").waitFor({ state: "detached" });
  await press(`Resume ${markup}`);
  await see("No worker for sm");
  await visit("#/tenant?id=..");
  await see("Use the command line.");
});

test("it asks for a token, and keeps the link, the token and the theme over a reload", async () => {
  const token = "an-admin-token-of-some-length-0123456789";
  const config = tempFile("config.json", { tokens: [{ token, role: "admin" }] });
  const { page, requests, visit, see, press } = await openDashboard(browser, ["--config", config]);
  await visit("#/queues");
  await page.getByLabel("Token").fill("wrong");
  await page.keyboard.press("Enter");
  await see("did not accept that token");
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
  await see("No queues yet");
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await press("Dark theme");
  await page.reload();
  await see("No queues yet");
  expect(await background()).not.toBe(light);
  await press("Sign out");
  await page.reload();
  await see("This server needs a token");
  expect(requests.join()).not.toContain(token);
});

test("tenants whose names differ only in what does not show look different", async () => {
  const { page, client, visit, see } = await openDashboard(browser);
  for (const id of ["acme", "acme ", "acme\u200b"]) await client.tenants.set(id, {});
  await visit("#/tenants");
  await see("acme\\u200b");
  expect((await page.locator("tbody a.name").allInnerTexts()).sort()).toEqual([
    '"acme "',
    "acme",
    "acme\\u200b",
  ]);
  await page.getByRole("link", { name: '"acme "' }).click();
  await page.getByRole("heading", { name: '"acme "' }).waitFor();
});
