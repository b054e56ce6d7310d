import { expect, test, vi } from "vitest";
import { StepSender } from "./step-sender.js";

const MiB = 1024 * 1024;
const jobOf = (tenant) => ({ jobId: tenant, attempt: 1, tenant });
const sent = (sender) => sender.take(Infinity)?.messages ?? [];
const whole = (messages) => messages.filter(({ continued }) => !continued).map(({ call }) => call);

test("little waits for an answer at once, and tenants take turns", () => {
  const sender = new StepSender(() => {});
  const [busy, quiet] = [jobOf("busy"), jobOf("quiet")];
  for (let count = 0; count < 50; count++) sender.ask(busy, "x".repeat(MiB), () => {});
  sender.ask(quiet, "x".repeat(2_000), () => {});
  expect(whole(sent(sender))).toEqual([51, 1, 2, 3, 4]);
  sender.answered({ call: 2, text: "{}" });
  expect(whole(sent(sender))).toEqual([5]);
});

test("only one small call of an attempt skips the line", () => {
  const sender = new StepSender(() => {});
  const [job, frame] = [jobOf("acme"), []];
  for (const text of ["a", "b", "c"]) sender.ask(job, text, () => {});
  sender.fill(frame);
  expect([whole(frame), whole(sent(sender))]).toEqual([[1], [2, 3]]);
});

test("a new stream gets every call from its start, but none of an attempt that is over", () => {
  const sender = new StepSender(() => {});
  const [running, over, answered] = [jobOf("running"), jobOf("over"), vi.fn()];
  const text = "x".repeat(5 * MiB);
  sender.ask(over, text, answered);
  sender.ask(running, text, answered);
  expect(whole(sent(sender))).toEqual([1]);
  sender.answered({ call: 2, text: "lost ", continued: true });
  sender.forget(over);
  sender.welcomed(true);
  expect(sent(sender).reduce((all, piece) => all + piece.text, "") === text).toBe(true);
  sender.answered({ call: 2, text: "whole" });
  expect(answered.mock.calls).toEqual([["whole"]]);
});
