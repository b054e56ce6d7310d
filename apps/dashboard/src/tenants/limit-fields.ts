import type { TenantLimits } from "@evenkeel/core";
import type { FormField, Texts, Values } from "../actions/form-values.js";
import { exactDuration } from "../parts/format.js";

/** The limits that a tenant and a tier both have. An empty one is as in `inherited`. */
export function limitFields(inherited?: TenantLimits): FormField[] {
  const texts = inherited && limitTexts(inherited);
  const fields = [
    { name: "cap", label: "Cap", hint: "A tenant's running jobs, over all lanes." },
    { name: "maxBacklog", label: "Maximum backlog", hint: "Submits beyond it are refused." },
    { name: "rate.limit", label: "Rate limit", hint: "Starts in each period." },
    { name: "rate.per", label: "Rate period", hint: "Such as 30s or 1m. A number alone is milliseconds." },
    {
      name: "usageAllowance",
      label: "Usage allowance",
      hint: "Such as 2h. Usage beyond it lowers the weight.",
    },
  ];
  return fields.map((field) => ({
    ...field,
    kind: "number",
    placeholder: texts?.[field.name] ? `${texts[field.name]}, as its tier` : "No limit",
  }));
}

export function limitTexts({ cap, maxBacklog, rate, usageAllowance }: TenantLimits): Texts {
  return {
    cap: `${cap ?? ""}`,
    maxBacklog: `${maxBacklog ?? ""}`,
    "rate.limit": `${rate?.limit ?? ""}`,
    "rate.per": rate ? exactDuration(rate.per) : "",
    usageAllowance: usageAllowance === null ? "" : exactDuration(usageAllowance),
  };
}

/** Only what was edited, so that a save undoes nobody else's change. A rate goes whole, or not at all. */
export function changedSettings(values: Values, edited: readonly string[]): object {
  const { "rate.limit": limit, "rate.per": per } = values;
  // Emptying the limit removes the rate. A period that is typed with no limit is a mistake, which the server names.
  const rate = limit === null && (per === null || !edited.includes("rate.per")) ? null : { limit, per };
  return Object.fromEntries(
    edited.map((name) => (name.startsWith("rate.") ? ["rate", rate] : [name, values[name]])),
  );
}
