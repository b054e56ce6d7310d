import fc from "fast-check";
import { expect, it } from "vitest";
import { eventJson } from "./event-json.js";

const text = fc.oneof(fc.string(), fc.string({ unit: "binary" }), fc.constantFrom("acme", "a\n", "\ud800"));
const ms = fc.double({ min: 0, max: 1e12, noNaN: true });
const event = fc.record({
  id: fc.nat().map(String),
  seq: fc.nat(),
  at: fc.nat(3).map((n) => new Date(1e12 + n)),
  jobId: text,
  tenant: text,
  name: text,
  queue: text,
  size: fc.constant("md"),
  state: fc.constant("failed"),
  reason: fc.option(fc.record({ code: text, message: text, until: fc.constant(new Date(0)) })),
  attempt: fc.nat(),
  ended: fc.option(fc.record({ outcome: fc.constant("error"), slotMs: ms, cpuMs: fc.option(ms) }), {
    nil: undefined,
  }),
});

it("writes any event exactly as JSON.stringify does", () => {
  fc.assert(
    fc.property(event, (given) => void expect(eventJson(given)).toBe(JSON.stringify(given))),
    { seed: 5, numRuns: 300 },
  );
});
