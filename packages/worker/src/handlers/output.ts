import { limits, type Outcome } from "@evenkeel/core";
import { checkJsonText, hasCode, toJson } from "@evenkeel/core/kit";
import { clean } from "./clean-text.js";
import { failureOf } from "./failure.js";

/**
 * The success of a handler that has no output schema. It may have returned its last call's result by accident, as
 * `() => pool.query(…)` does. Its work is done either way, so nothing that it returned can fail the job.
 */
export function successWith(returned: unknown): Outcome {
  if (returned === undefined) return { type: "succeeded" };
  try {
    return { type: "succeeded", output: exactOrUsualJson(returned) };
  } catch (error) {
    const [why] = failureOf(error).message.split("\n");
    const outputOmitted = clean(`What the handler returned was not stored: ${why}`, limits.errorMessageBytes);
    return { type: "succeeded", outputOmitted };
  }
}

function exactOrUsualJson(value: unknown): string | undefined {
  try {
    return toJson(value, "output", limits.outputBytes);
  } catch (error) {
    if (!hasCode(error, "invalid_input")) throw error;
    const text = stringifyWithinLimit(value);
    if (text === undefined) throw error;
    return checkJsonText(text, "output", limits.outputBytes);
  }
}

/** `JSON.stringify` that gives up early, because running out of memory here would get the job retried. */
function stringifyWithinLimit(root: unknown): string | undefined {
  let leastBytes = 0;
  const count = (bytes: number) => {
    leastBytes += bytes;
    if (leastBytes > limits.outputBytes) {
      throw new RangeError(`output is over the limit of ${limits.outputBytes} bytes of JSON.`);
    }
  };
  // A Buffer's toJSON makes an array of all its bytes before a replacer sees it, so it is counted from its parent.
  const countBinary = (value: unknown) => {
    if (ArrayBuffer.isView(value)) count(value.byteLength / 4);
  };
  countBinary(root);
  return JSON.stringify(root, (_key, value: unknown) => {
    if (value !== undefined) count(typeof value === "string" ? value.length : 1);
    if (typeof value === "object" && value !== null) Object.values(value).forEach(countBinary);
    return value;
  });
}
