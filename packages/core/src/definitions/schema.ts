import { pathOf } from "../checks/json.js";
import { invalid } from "../checks/values.js";
import { EvenkeelError } from "../errors.js";

/** Version 1 of Standard Schema, which Zod, Valibot, ArkType and others implement. */
export interface StandardSchema<Input = unknown, Output = Input> {
  readonly "~standard": {
    readonly version: 1;
    readonly vendor: string;
    readonly validate: (value: unknown) => SchemaResult<Output> | Promise<SchemaResult<Output>>;
    readonly types?: { readonly input: Input; readonly output: Output } | undefined;
  };
}

type SchemaResult<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly SchemaIssue[] };

interface SchemaIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

const issuesShown = 3;

/** The parsed value, or an `invalid_input` error that names the paths at fault. No schema accepts anything. */
export async function validate<Parsed = unknown>(
  schema: StandardSchema<unknown, Parsed> | undefined,
  value: unknown,
  field: string,
): Promise<Parsed> {
  if (!schema) return value as Parsed;
  const result = await schema["~standard"].validate(value);
  if (!result.issues) return result.value;

  const faults = result.issues.slice(0, issuesShown).map(({ message, path = [] }) => {
    const keys = Array.from(path, (step) => (typeof step === "object" ? step.key : step));
    return { at: pathOf(field, keys), message: withoutValue(message, valueAt(value, keys)) };
  });
  const rest = result.issues.length - faults.length;
  const list = faults.map(({ at, message }) => `${at}: ${message}`).join("; ");
  throw new EvenkeelError(
    "invalid_input",
    `${field} does not match its schema. ${list}${rest > 0 ? `; and ${rest} more` : ""}`,
    { field: faults[0]?.at ?? field },
  );
}

export function checkSchema(value: unknown, field: string): void {
  if (typeof (value as Partial<StandardSchema> | null)?.["~standard"]?.validate === "function") return;
  throw invalid(field, "a Standard Schema, such as one from Zod, Valibot or ArkType", value);
}

function valueAt(root: unknown, keys: PropertyKey[]): unknown {
  return keys.reduce((value, key) => (value as Record<PropertyKey, unknown> | null)?.[key], root);
}

// Some libraries quote what they were given, and errors end up in logs.
function withoutValue(message: string, value: unknown): string {
  let text = message;
  if (typeof value === "string") {
    text = text.replaceAll(JSON.stringify(value), '"…"').replaceAll(`"${value}"`, '"…"');
  } else if (typeof value === "number") {
    text = text.replaceAll(`received ${value}`, "received …").replaceAll(`(was ${value})`, "(was …)");
  }
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}
