import { openTelemetry, type Tracing } from "@evenkeel/client";
import * as api from "@opentelemetry/api";
import { expectTypeOf, test } from "vitest";

test("the real module fits, and a part of it does not", () => {
  expectTypeOf(openTelemetry(api)).toEqualTypeOf<Tracing>();
  // @ts-expect-error
  openTelemetry(api.trace);
});
