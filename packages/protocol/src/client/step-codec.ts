import type { JobStep, StepKind } from "@evenkeel/core";
import type * as wire from "../generated/evenkeel/v1/client.js";
import { fromJson, jsonOf, required } from "./fields.js";

export function encodeStep({ part, value, finishedAt, until, ...step }: JobStep): wire.Step {
  return {
    ...step,
    part: part ?? undefined,
    valueJson: jsonOf(value ?? undefined),
    finishedAt: finishedAt ?? undefined,
    until: until ?? undefined,
  };
}

export function decodeStep({ valueJson, ...step }: wire.Step): JobStep {
  return {
    ...step,
    kind: step.kind as StepKind,
    part: step.part ?? null,
    value: fromJson(valueJson) ?? null,
    createdAt: required(step.createdAt, "created_at"),
    finishedAt: step.finishedAt ?? null,
    until: step.until ?? null,
  };
}
