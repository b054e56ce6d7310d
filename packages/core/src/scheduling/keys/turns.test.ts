import { expect, it } from "vitest";
import { emptyJob } from "../fixtures/empty-job.js";
import { emptyLedger, seededRandom } from "../fixtures/simulation.js";
import { applyReport } from "../lifecycle/attempts.js";
import { intake } from "../lifecycle/waiting.js";
import { planRound } from "../planner/planner.js";
import { keysOf, lineOf } from "./job-keys.js";
import { isOpen, useOf } from "./key-state.js";
import { keysToPassOn, withdrawOffer } from "./offers.js";
import { unsettle } from "./permits.js";
import { isIdle, mayWake, nextTurnAtMs, notePassOwed } from "./room.js";
import { claimsToRead, frontsToRead, serveTurns, turnAt } from "./turns.js";

const perMs = 5_000;

/** Plays a store that has everything in its ledger, and that looks at a key only when the key has asked for it. */
function createWorld() {
  const ledger = emptyLedger();
  const timers = new Map();
  const jobsOf = new Map();

  function read(permit) {
    const count = claimsToRead(permit, ledger.nowMs);
    const claims = [...(mayWake(permit, ledger.nowMs) ? permit.claims.values() : [])]
      .filter((claim) => Object.values(claim.lines).some((line) => isOpen(claim, line)))
      .sort((a, b) => turnAt(a).turn - turnAt(b).turn || a.seq - b.seq)
      .slice(0, count);
    const fronts = frontsToRead(permit, claims, ledger.nowMs);
    for (const front of fronts) {
      const isInLine = (job) =>
        job.waitKey === permit.key &&
        lineOf(
          job,
          keysOf(job).find(({ key }) => key === permit.key),
        ) === front.name;
      for (const job of jobsOf.get(front.claim.tenant))
        if (front.jobs.length < front.count && isInLine(job)) front.jobs.push(job);
    }
    permit.unsettled = false;
    return [permit, fronts, claims.length === count ? turnAt(claims.at(-1)) : undefined];
  }

  function round(slots) {
    for (const [key, atMs] of timers) if (atMs <= ledger.nowMs) unsettle(ledger, key);
    for (let passes = 0; passes < 4; passes++) {
      const permits = [...ledger.dirty.permits].filter(
        (permit) => permit.unsettled && (useOf(permit).kept || mayWake(permit, ledger.nowMs)),
      );
      for (const page of permits.map(read)) serveTurns(ledger, ...page);
    }
    const credits = [{ workerId: "w", session: 1, size: "lg", queues: ["q"], count: slots }];
    const { started, more } = planRound(ledger, credits, 1e9).next().value;
    for (const key of keysToPassOn(ledger, credits, started)) withdrawOffer(ledger, key);
    for (const permit of ledger.dirty.permits) {
      notePassOwed(permit);
      timers.set(permit.key, nextTurnAtMs(permit, ledger.nowMs) ?? Infinity);
      permit.unsettled = false;
    }
    ledger.dirty.permits.clear();
    return { started, nextAtMs: more ? ledger.nowMs : Math.min(...timers.values()) };
  }
  return { ledger, jobsOf, round };
}

it("G1: a key that has lost its wake-up still lets its jobs go, within 30 s", () => {
  const { ledger, jobsOf, round } = createWorld();
  const share = ledger.share(ledger.account("acme"), "q", "sm");
  const rules = { concurrency: { key: "seats", scope: "global", limit: 1, onConflict: "block" } };
  const add = (id) => ledger.addJob({ ...emptyJob(id, ledger.nowMs, 0), rules }, share);
  const [holder, waiter] = [add("holder"), add("waiter")];
  jobsOf.set("acme", [holder, waiter]);
  for (const job of [holder, waiter]) intake(ledger, job);
  expect(round(2).started).toEqual([holder]);

  const report = { jobId: holder.id, attempt: 1, workerId: "w", slotMs: 5, outcome: { type: "succeeded" } };
  applyReport(ledger, report, 1e9, () => true);
  for (const permit of ledger.dirty.permits) permit.unsettled = useOf(permit).isOwedPass = false;
  const { started, nextAtMs } = round(2);
  expect(started).toEqual([]);
  expect(nextAtMs - ledger.nowMs).toBeLessThanOrEqual(30_000);
  ledger.nowMs = nextAtMs;
  expect(round(2).started).toEqual([waiter]);
});

const seeds = Number(process.env.EVENKEEL_TEST_SEEDS ?? 6);

it.each(Array.from({ length: seeds }, (_, seed) => seed))(
  "G1, G4: backlogs on several tight keys pass no limit, and drain by the keys' own timers (seed %i)",
  (seed) => {
    const random = seededRandom((seed + 1) * 7_919_113);
    const upTo = (most) => 1 + Math.floor(random() * most);
    const { ledger, jobsOf, round } = createWorld();
    const limits = { requests: 20 + upTo(40), tokens: 400, seats: 2 + upTo(8) };
    const rate = (key, units) => ({ key, scope: "global", limit: limits[key], perMs, units });
    const concurrency = { key: "seats", scope: "global", limit: limits.seats, onConflict: "block" };
    const kinds = [
      (units) => ({ rateLimits: [rate("requests", 1), rate("tokens", units)] }),
      (units) => ({ rateLimits: [rate("requests", 1), rate("tokens", units)], concurrency }),
      (units) => ({ rateLimits: [rate("tokens", 8 * units)] }),
      () => ({ concurrency }),
    ].slice(0, upTo(4));
    for (let tenant = upTo(14); tenant > 0; tenant--) {
      const account = Object.assign(ledger.account(`t${tenant}`), { multiplier: 2 ** (upTo(4) - 1) });
      const most = upTo(30);
      jobsOf.set(account.id, []);
      for (let count = 30 + upTo(80); count > 0; count--) {
        const record = {
          ...emptyJob(`${tenant} ${count}`, ledger.nowMs, 0),
          rules: kinds[upTo(kinds.length) - 1](upTo(most)),
        };
        const job = ledger.addJob(record, ledger.share(account, "q", "sm"));
        jobsOf.get(account.id).push(job);
        intake(ledger, job);
      }
    }

    const slots = 3 + upTo(20);
    const starts = [];
    let running = [];
    for (let rounds = 0; ledger.jobs.size > 0; rounds++) {
      expect(rounds).toBeLessThan(20_000);
      // A replica whose workers are busy runs rounds with no credits.
      const offered = random() < 0.3 ? 0 : slots - running.length;
      const { started, nextAtMs } = round(offered);
      for (const job of started)
        starts.push(...keysOf(job).map((demand) => ({ ...demand, atMs: ledger.nowMs })));
      running.push(...started);
      expect(running.filter((job) => job.rules.concurrency).length).toBeLessThanOrEqual(limits.seats);
      const isQuiet = running.length === 0 && offered > 0;
      const waitMs = isQuiet ? Math.max(nextAtMs - ledger.nowMs, 0) : upTo(40);
      expect(waitMs, `${ledger.jobs.size} jobs wait for the backstop, or for ever`).toBeLessThan(2 * perMs);
      ledger.nowMs += waitMs;
      const ended = running.filter(() => random() < 0.6);
      running = running.filter((job) => !ended.includes(job));
      for (const { id, attempt } of ended) {
        const report = { jobId: id, attempt, workerId: "w", slotMs: 5, outcome: { type: "succeeded" } };
        applyReport(ledger, report, 1e9, () => true);
        ledger.jobs.delete(id);
      }
    }

    for (const key of ["requests", "tokens"]) {
      const atKey = starts.filter(({ label }) => label === key);
      const unitsFrom = (fromMs) =>
        atKey.reduce(
          (sum, { atMs, units }) => (atMs >= fromMs && atMs <= fromMs + perMs ? sum + units : sum),
          0,
        );
      expect(Math.max(...atKey.map(({ atMs }) => unitsFrom(atMs)))).toBeLessThanOrEqual(limits[key]);
    }
    expect(
      [...ledger.permits.values()].filter((permit) => !isIdle(permit, ledger.nowMs + 2 * perMs)),
    ).toEqual([]);
  },
);
