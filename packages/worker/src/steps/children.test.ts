import { expect, test } from "vitest";
import { childRequests } from "./children.js";

test("a child carries the trace that is active at its spawn, or else its parent's", async () => {
  const trace = { traceparent: "parent" };
  const traceOf = async (tracing) =>
    (await childRequests("spawn", [{ job: "a" }], { tracing, trace }))[0].trace;
  expect(await traceOf({ inject: () => ({ traceparent: "attempt" }) })).toEqual({ traceparent: "attempt" });
  expect(await traceOf(undefined)).toEqual(trace);
});
