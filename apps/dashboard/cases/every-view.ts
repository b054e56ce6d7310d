import { join } from "node:path";
import { defineJob, handle } from "@evenkeel/worker";
import { expect, test } from "vitest";
import { many, markup, openDashboard, soon, untilStopped } from "../src/fixtures/browser.js";

const long = (end) => `a-name-that-goes-on-${"and-on-".repeat(28)}${end}`;

/** Something for every view to show, with names that are long or look like markup. */
async function fill({ client, work }) {
  const part = defineJob("part");
  const handlers = [
    handle("import", async (job) => {
      job.log.warn(`read ${markup}`, { pages: 2 });
      await job.step("list", () => [1, 2]);
      await job.spawn("parts", [{ job: part }, { job: part }]);
      await job.join("parts");
      await job.waitFor("review");
    }),
    handle(part, () => "done"),
    handle(long("fails"), () => Promise.reject(new Error(`${markup} ${long("error")}`))),
    handle("nap", untilStopped),
  ];
  await work(handlers, { slots: 4, queues: ["default", long("queue")] });
  const { id } = await client.submit("import", { markup }, { tenant: "acme", tags: ["march", long("tag")] });
  await client.submitMany(many(2, { tenant: "acme", concurrency: { key: long("key"), limit: 1 } }));
  for (const tenant of ["acme", long("east"), long("west"), markup]) {
    await client.submit(long("fails"), null, { tenant, queue: long("queue"), maxAttempts: 1 });
    await client.schedules.set({ tenant, key: long("nightly"), job: long("fails"), cron: "0 3 1 1 *" });
  }
  await soon(async () => (await client.status(id)).reason?.code).toBe("waiting_for_notification");
  await soon(() => client.jobs.count({ state: "failed" })).toBe(4);

  // Each view, whether clients have it, and a text that only its data can give.
  return [
    ["overview", false, "4 jobs failed"],
    ["shares?queue=default&size=sm", false, "acme"],
    ["jobs", true, "march"],
    [`job?id=${id}`, true, "2 succeeded"],
    ["job-types", false, "import"],
    ["tenants", true, "acme"],
    ["tenant?id=acme", true, "95% within"],
    ["tiers", false, "diamond"],
    ["tier?id=gold", false, "Total cap"],
    ["queues", false, "Active"],
    ["workers", false, "Healthy"],
    ["keys", true, "Full"],
    [`key?id=${long("key")}&kind=concurrency&tenant=acme`, true, "Override"],
    ["schedules", true, "0 3 1 1 *"],
    [`schedule?tenant=acme&id=${long("nightly")}`, true, "Next runs"],
    ["usage", true, "acme"],
  ];
}

export function everyViewCases() {
  test("each role sees just what it can use, and every button is in view at 1280 px and on a phone", async () => {
    const dashboard = await openDashboard({ hasTokens: true });
    const views = await fill(dashboard);
    const phone = { viewport: { width: 375, height: 700 }, colorScheme: "dark", hasTouch: true };
    const tabs = ["admin", "client", "bound"].flatMap((role) => [{ role }, { role, ...phone }]);

    for (const options of tabs) {
      const { page, visit, see } = await dashboard.openTab(options);
      const isAdmin = options.role === "admin";
      const refused = [];
      page.on("response", (response) => response.status() >= 400 && refused.push(response.url()));
      await visit();
      await page.getByRole("heading", { level: 1, name: isAdmin ? "Overview" : "Jobs" }).waitFor();
      expect(await page.getByRole("navigation", { name: "Sections" }).getByRole("link").count()).toBe(
        isAdmin ? 11 : 5,
      );

      for (const [view, isForClients, text] of views) {
        const where = `${view.slice(0, 20)} as ${options.role} at ${page.viewportSize().width}`;
        await visit(`#/${view}`);
        await see(isAdmin || isForClients ? text : "a client token does not see");
        await soon(() => page.getByText("Loading…").count()).toBe(0);
        const { overflow, hidden, links, words } = await page.evaluate(() => ({
          overflow: document.documentElement.scrollWidth - innerWidth,
          hidden: [...document.querySelectorAll("main button")].filter(
            (each) => each.getBoundingClientRect().right > innerWidth,
          ).length,
          links: [...document.querySelectorAll("a")].map(({ hash }) => /\w[\w-]*/.exec(hash)[0]),
          words: document.querySelector("main").textContent,
        }));
        expect([overflow, hidden, refused], where).toEqual([0, 0, []]);
        expect(words, where).not.toMatch(/undefined|NaN|Invalid Date|\[object/);
        expect(await page.locator(".leak").count(), where).toBe(0);
        if (options.role === "bound") expect(words, where).not.toContain("east");
        const adminViews = views
          .filter(([, isForClients]) => !isForClients)
          .map(([each]) => each.split("?")[0]);
        if (!isAdmin)
          expect(
            links.filter((each) => adminViews.includes(each)),
            where,
          ).toEqual([]);
        if (view.startsWith("tenant?"))
          expect(await page.getByRole("button", { name: /Save|Pause/ }).count(), where).toBe(isAdmin ? 2 : 0);
        const folder = isAdmin && process.env.DASHBOARD_SCREENSHOTS;
        if (folder)
          await page.screenshot({
            path: join(folder, `${view.split("?")[0]}-${page.viewportSize().width}.png`),
            fullPage: true,
          });
      }
      await page.close();
    }
  });

  test("names that differ only at their end, or in what does not show, look different", async () => {
    const { page, client, visit, see } = await openDashboard();
    for (const id of ["acme", "acme ", "acme\u200b", long("east"), long("west")])
      await client.tenants.set(id, {});
    await visit("#/tenants");
    await see("acme\\u200b");
    const names = page.locator("tbody td:first-child .name");
    expect((await names.allInnerTexts()).slice(2)).toEqual(["acme", '"acme "', "acme\\u200b"]);
    expect((await names.nth(0).screenshot()).equals(await names.nth(1).screenshot())).toBe(false);
    expect((await names.nth(0).boundingBox()).width).toBeLessThan(260);
    await page.getByRole("link", { name: '"acme "' }).click();
    await page.getByRole("heading", { name: '"acme "' }).waitFor();
  });
}
