import type { Tenant, Tier } from "@evenkeel/core";
import { showName } from "@evenkeel/core/internal";
import type { FormField, Texts } from "../actions/form-values.js";
import { SettingsForm } from "../actions/settings-form.js";
import { change, path } from "../api/request.js";
import { useRead } from "../api/use-read.js";
import { allows } from "../shell/access.js";
import { changedSettings, limitFields, limitTexts } from "./limit-fields.js";

/** It does not bring back a tenant that has been deleted since the page read it. */
export function changeTenant(id: string, settings: object): Promise<unknown> {
  return change("PATCH", path`tenants/${id}?ifMissing=refuse`, { body: settings });
}

export function TenantForm({ tenant }: { tenant: Tenant }) {
  const tiers =
    useRead<{ tiers: Tier[] }>(allows("admin") ? "tiers" : null, { everyMs: 30_000 }).data?.tiers ?? [];
  const choices = {
    ...Object.fromEntries(tiers.map(({ name, weight }) => [name, `${showName(name)} (weight ${weight})`])),
    ...(!tiers.some(({ name }) => name === tenant.tier) && { [tenant.tier]: showName(tenant.tier) }),
  };
  const fields = (texts: Texts): FormField[] => [
    { name: "tier", label: "Tier", hint: "Gives the weight, and any limit left empty.", choices },
    { name: "multiplier", label: "Multiplier", hint: "Scales the tier's weight.", kind: "number" },
    ...limitFields(tiers.find(({ name }) => name === texts.tier) ?? tenant.effective),
  ];
  return (
    <SettingsForm
      title="Settings"
      needs="admin"
      fields={fields}
      stored={{ tier: tenant.tier, multiplier: `${tenant.multiplier}`, ...limitTexts(tenant) }}
      save={async (values, edited) => {
        await changeTenant(tenant.id, changedSettings(values, edited));
        return "Saved. The backlog follows the new settings at once.";
      }}
    />
  );
}
