import { expect, test } from "vitest";
import { History } from "./history.js";
import { judgeLane, judgeShare } from "./verdict.js";

const lane = { queue: "default", size: "sm", paused: false, workers: 1, ready: 9 };

/** One reading a second. `at(second)` gives each listed tenant's weight and the time that it got in that second. */
function watch(seconds, at) {
  const history = new History();
  const totals = {};
  let servedMs = 1e9;
  for (let second = 0; second <= seconds; second++) {
    const shares = Object.entries(at(second)).map(([tenant, { gotMs, ...share }]) => {
      totals[tenant] = (totals[tenant] ?? 5e6) + gotMs;
      servedMs += gotMs;
      return { tenant, weight: 1, ready: 1, limitedBy: null, servedMs: totals[tenant], ...share };
    });
    const totalWeight = shares.reduce((sum, { weight }) => sum + weight, 0);
    history.add({ atMs: second * 1_000, servedMs, totalWeight, shares });
  }
  const latest = history.measurements.at(-1);
  const status = (tenant) => judgeShare(latest.tenants.get(tenant), latest.spanMs).text;
  return { history, latest, status, headline: judgeLane(lane, latest).text };
}

test("a share is growth within the window, however lumpy the charges and whatever came before", () => {
  const { latest, headline } = watch(90, (second) => ({
    long: { weight: 3, gotMs: second > 50 && second % 5 === 0 ? 3_750 : 0 },
    short: { gotMs: 250 },
  }));
  expect(latest.tenants.get("long")).toMatchObject({ actual: 0.75, entitled: 0.75 });
  expect(headline).toBe("Everyone is getting their share");
});

test("a starved tenant is reported, but not on a few seconds' evidence", () => {
  const starved = () => ({ hog: { gotMs: 900 }, starved: { gotMs: 100 } });
  expect(watch(5, starved).headline).toBe("Measuring…");
  expect(watch(30, starved).headline).toBe("1 tenant is below its share");
});

test("a light tenant on two slots is not called starved while it is due only a job or so", () => {
  const between = () => ({ heavy: { weight: 30, gotMs: 2_000 }, light: { gotMs: 0 } });
  expect(watch(14, between).status("light")).toBe("Waiting its turn");
  expect(watch(30, between).status("light")).toBe("Below its share");
});

test("a tenant that is capped, has no backlog or has just come is not called starved", () => {
  const { latest, status, headline } = watch(30, (second) => ({
    busy: { gotMs: 900 },
    capped: { gotMs: 50, limitedBy: "tenant_cap" },
    light: { gotMs: 50, ready: 0 },
    ...(second > 20 && { newcomer: { gotMs: 0 } }),
  }));
  expect(["capped", "light", "newcomer"].map(status)).toEqual(["At its cap", "No backlog", "New backlog"]);
  expect(latest.tenants.get("newcomer").actual).toBe(0);
  expect(headline).toBe("Everyone is getting their share");
});

test("what is kept stays bounded under a stream of new tenants, and a charted tenant keeps its colour", () => {
  const { history, latest } = watch(400, (second) => ({
    [`new-${second}`]: { gotMs: 1 },
    steady: { weight: 2, gotMs: 1 },
  }));
  expect([history.measurements.length, latest.tenants.size]).toEqual([300, 32]);
  expect(history.charted.indexOf("steady")).toBe(0);
});
