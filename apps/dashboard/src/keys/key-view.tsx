import type { KeyPart, KeyStatus } from "@evenkeel/core";
import { showName } from "@evenkeel/core/internal";
import { ActionButton } from "../actions/action-button.js";
import type { FormField, Values } from "../actions/form-values.js";
import { SettingsForm } from "../actions/settings-form.js";
import { change } from "../api/request.js";
import { useRead } from "../api/use-read.js";
import { exactDuration, number } from "../parts/format.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { type Column, Table } from "../parts/table.js";
import { Facts, Headline, TenantLink } from "../parts/values.js";
import type { Params } from "../shell/route.js";
import { addressOf, judgeKey, type Key, kindWords, limitOf, pauseKey } from "./key-parts.js";

export function KeyView({ params: { id = "", kind, tenant } }: { params: Params }) {
  const read = useRead<KeyStatus>(addressOf({ key: id, kind, tenant }));
  const key = read.data;
  return (
    <Page
      title={showName(id) || "Key"}
      subtitle={
        key && (
          <>
            {kindWords[key.kind]} key of{" "}
            {key.tenant === null ? "all tenants" : <TenantLink id={key.tenant} />}
          </>
        )
      }
      actions={key && <ActionButton action={pauseKey(key)} />}
    >
      <Loaded
        from={read}
        missing={<Empty title="This key is not in use">No job holds it or waits for it.</Empty>}
      >
        {(key) => (
          <>
            <section class="card summary">
              <Headline of={judgeKey(key)} />
              <Facts
                look="figures"
                of={{ "In use": number(key.used), Limit: limitOf(key), Waiting: number(key.waiting) }}
              />
            </section>
            {key.tenants.length > 0 && (
              <Table
                label="Its tenants"
                rows={key.tenants}
                keyOf={({ tenant }) => tenant}
                columns={columns}
                empty={null}
              />
            )}
            {key.kind !== "lock" && <Override of={key} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

const columns: Column<KeyPart>[] = [
  ["Tenant", ({ tenant }) => <TenantLink id={tenant} />],
  ["Weight", ({ weight }) => number(weight), "end"],
  ["In use", ({ used }) => number(used), "end"],
  ["Waiting", ({ waiting }) => number(waiting), "end"],
];

function Override({ of: key }: { of: Key }) {
  const { kind, limit, per, overridden } = key;
  const usual = { kind: "number", placeholder: "As its jobs say" } as const;
  const fields: FormField[] = [
    {
      name: "limit",
      label: "Limit",
      hint: "In place of the one that each job gives. Empty it to go back.",
      ...usual,
    },
    ...(kind === "rate" ? [{ name: "per", label: "Period", hint: "Such as 30s or 1m.", ...usual }] : []),
  ];
  async function save(values: Values, edited: readonly string[]) {
    const isRemoved = values.limit === null && !(edited.includes("per") && values.per !== null);
    await change("PUT", addressOf(key), {
      body: { limit: values.limit, per: isRemoved ? undefined : (values.per ?? undefined) },
    });
    return isRemoved
      ? "Saved. Each job's own limit applies again."
      : "Saved. Jobs that wait follow the new limit at once.";
  }
  const stored = { limit: overridden ? `${limit}` : "", per: overridden && per ? exactDuration(per) : "" };
  return <SettingsForm title="Override" needs="client" fields={() => fields} stored={stored} save={save} />;
}
