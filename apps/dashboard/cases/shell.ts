import { expect, test } from "vitest";
import { many, openDashboard, soon, tokenOf } from "../src/fixtures/browser.js";

export function shellCases() {
  test("it asks for a token, and keeps the link, the token and the theme over a reload", async () => {
    const { page, requests, visit, see, press } = await openDashboard({ hasTokens: true });
    await visit("#/queues");
    for (const token of ["wrong", tokenOf("worker"), tokenOf("admin")]) {
      await page.getByLabel("Token").fill(token);
      await Promise.all([page.waitForResponse(/v1\/me/), page.keyboard.press("Enter")]);
      await see(token === tokenOf("admin") ? "No queues yet" : "did not accept that token");
    }
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await press("Dark theme");
    await page.reload();
    await see("No queues yet");
    expect(await background()).not.toBe(light);
    await press("Sign out");
    await page.reload();
    await see("This server needs a token");
    expect(requests.join()).not.toContain(tokenOf("admin"));
  });

  test("a hung server is told of, leaves a way out of a dialog, and is read again when it is back", async () => {
    const { page, server, client, visit, see, press, cells } = await openDashboard();
    await client.submit("nap", null, { tenant: "acme", delay: "1h" });
    await visit("#/queues");
    await press("Pause default");
    server.kill("SIGSTOP");
    try {
      await press("Pause");
      await see("Working…");
      await page.keyboard.press("Escape");
      await page.locator("dialog").waitFor({ state: "detached" });
      await see("The server is not answering.");
      await soon(async () => (await cells("default")).Status).toBe("Not known");
      await client.submit("nap", null, { tenant: "acme", queue: "meanwhile" });
    } finally {
      server.kill("SIGCONT");
    }
    await see("meanwhile");
    await see("Paused default.");
    await page.getByRole("alert").waitFor({ state: "detached" });
  });

  test("Back keeps the scroll position and closes a dialog, and ages follow the server's clock", async () => {
    const { page, client, visit, see, press, cells } = await openDashboard({
      viewport: { width: 1280, height: 500 },
    });
    await page.clock.setSystemTime(Date.now() + 3 * 86_400_000);
    await client.submitMany(many(25, { tenant: "acme", delay: "1h" }));
    await visit("#/jobs");
    expect((await cells("nap")).Submitted).toMatch(/^(just now|\d+s ago)$/);
    const scrolled = () => page.evaluate(() => Math.round(scrollY));
    const job = page.getByRole("link", { name: "nap" }).nth(18);
    await job.scrollIntoViewIfNeeded();
    const place = await scrolled();
    expect(place).toBeGreaterThan(400);
    await job.click();
    await see("Why it waits");
    expect(await scrolled()).toBe(0);
    await press("Cancel");
    await see("Cancel this nap job?");
    await page.goBack();
    await soon(scrolled).toBe(place);
    expect(await page.locator("dialog").count()).toBe(0);
  });
}
