import type { Tier } from "@evenkeel/core";
import { showName } from "@evenkeel/core/internal";
import type { FormField, Values } from "../actions/form-values.js";
import { SettingsForm } from "../actions/settings-form.js";
import { change, path, RequestError } from "../api/request.js";
import { useRead } from "../api/use-read.js";
import { number } from "../parts/format.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { type Column, Table } from "../parts/table.js";
import { Link, NameLink, None, Span } from "../parts/values.js";
import { go, type Params } from "../shell/route.js";
import { changedSettings, limitFields, limitTexts } from "../tenants/limit-fields.js";
import { rateOf } from "../tenants/tenants-view.js";

export function TiersView() {
  const read = useRead<{ tiers: Tier[] }>("tiers", { everyMs: 5_000 });
  return (
    <Page
      title="Tiers"
      subtitle="A tier gives each of its tenants a weight, and the limits that they have none of their own for."
      actions={
        <Link look="button" to="tier">
          New tier
        </Link>
      }
    >
      <Loaded from={read}>
        {({ tiers }) => (
          <Table label="Tiers" rows={tiers} keyOf={({ name }) => name} columns={columns} empty={null} />
        )}
      </Loaded>
    </Page>
  );
}

const limit = (value: number | null | undefined) => (value ? number(value) : <None />);

const columns: Column<Tier>[] = [
  ["Tier", ({ name }) => <NameLink of={name} to="tier" params={{ id: name }} />],
  ["Weight", ({ weight }) => number(weight), "end"],
  ["Cap", ({ cap }) => limit(cap), "end"],
  ["Total cap", ({ totalCap }) => limit(totalCap), "end"],
  ["Maximum backlog", ({ maxBacklog }) => limit(maxBacklog), "end"],
  ["Rate limit", rateOf, "end"],
  ["Usage allowance", ({ usageAllowance }) => <Span ms={usageAllowance} />, "end"],
];

const fields: FormField[] = [
  { name: "weight", label: "Weight", hint: "Of each of its tenants.", kind: "number" },
  {
    name: "totalCap",
    label: "Total cap",
    hint: "Running jobs of all its tenants together.",
    kind: "number",
    placeholder: "No limit",
  },
  ...limitFields(),
];

/** One tier's settings, or with no id those of a new one. */
export function TierView({ params: { id } }: { params: Params }) {
  const read = useRead<{ tiers: Tier[] }>("tiers", { everyMs: 5_000 });
  const subtitle = "A tier that the server's config file sets goes back to that at the next start.";
  return (
    <Page title={id ? `Tier ${showName(id)}` : "New tier"} subtitle={subtitle}>
      <Loaded from={read}>{({ tiers }) => <TierForm id={id} tiers={tiers} />}</Loaded>
    </Page>
  );
}

function TierForm({ id, tiers }: { id: string | undefined; tiers: Tier[] }) {
  const tier = tiers.find(({ name }) => name === id);
  if (id && !tier) return <Empty title="There is no such tier" />;

  async function save(values: Values, edited: readonly string[]) {
    const name = id ?? `${values.name ?? ""}`;
    if (!id && (name === "" || tiers.some((other) => other.name === name)))
      throw new RequestError("conflict", "name must be one that no tier has yet.", "name");
    const sent = id ? edited : ["weight", ...edited.filter((field) => field !== "name")];
    await change("PUT", path`tiers/${name}`, { body: changedSettings(values, sent) });
    if (!id) go("tier", { id: name });
    return "Saved. Its tenants' backlogs follow the new settings at once.";
  }
  return (
    <SettingsForm
      title="Settings"
      needs="admin"
      fields={() => (tier ? fields : [{ name: "name", label: "Name" }, ...fields])}
      stored={
        tier
          ? { weight: `${tier.weight}`, totalCap: `${tier.totalCap ?? ""}`, ...limitTexts(tier) }
          : { weight: "1" }
      }
      save={save}
    />
  );
}
