import { checkChoice } from "@evenkeel/core/kit";
import { z } from "zod";

const choices = ["create", "refuse"] as const;

/** For an editor, whose save must not bring back what somebody has deleted since it was opened. */
export const ifMissing = z
  .enum(choices)
  .describe('With "refuse", what does not exist is not created, and the answer is 404.')
  .optional();

export function mustExist(value: unknown = "create"): boolean {
  return checkChoice(value, "ifMissing", choices) === "refuse";
}
