import type { KeyStatus } from "@evenkeel/core";
import { ActionButton } from "../actions/action-button.js";
import { useRead } from "../api/use-read.js";
import { Tabs } from "../parts/fields.js";
import { useFilters } from "../parts/filters.js";
import { number } from "../parts/format.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { type Column, Pager, Table } from "../parts/table.js";
import { NameLink, Status, TenantLink } from "../parts/values.js";
import { link, type Params, queryOf } from "../shell/route.js";
import { NearTenants } from "../tenants/near-tenants.js";
import { judgeKey, type Key, kindWords, limitOf, pauseKey } from "./key-parts.js";

export function KeysView({ params }: { params: Params }) {
  const { key, tenant, kind = "", after } = params;
  const { said, form, inWords } = useFilters("keys", params, { key: "Key", tenant: "Tenant" });
  const read = useRead<{ keys: KeyStatus[]; next: string | null }>(
    `keys${queryOf({ key, tenant, kind, after, limit: "50" })}`,
  );
  const empty = (
    <Empty title={key || tenant || kind ? "No such key is in use" : "No key is in use"}>
      A key is listed while a job holds it or waits for it, and while it is paused or has an override.{" "}
      <NearTenants view="keys" params={params} />
    </Empty>
  );
  return (
    <Page title="Keys" subtitle="The rate limits, concurrency limits and locks that jobs share.">
      <Tabs
        label="Kind"
        tabs={Object.entries({ "": "All", ...kindWords }).map(([each, text]) => [
          text,
          link("keys", { ...said, kind: each }),
          each === kind,
        ])}
      />
      {form()}
      <Loaded from={inWords(read)}>
        {({ keys, next }) => (
          <>
            <Table
              label="Keys"
              rows={keys}
              keyOf={({ kind, key, tenant }) => JSON.stringify([kind, key, tenant])}
              columns={columns}
              empty={empty}
            />
            <Pager view="keys" params={params} next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

const columns: Column<Key>[] = [
  [
    "Key",
    ({ key, kind, tenant }) => (
      <NameLink of={key} to="key" params={{ id: key, kind, tenant: tenant ?? undefined }} />
    ),
  ],
  ["Status", (key) => <Status of={judgeKey(key)} />],
  ["Kind", ({ kind }) => kindWords[kind]],
  [
    "Tenant",
    ({ tenant }) => (tenant === null ? <span class="muted">All tenants</span> : <TenantLink id={tenant} />),
  ],
  ["In use", ({ used }) => number(used), "end"],
  ["Limit", limitOf, "end"],
  ["Waiting", ({ waiting }) => number(waiting), "end"],
  ["Action", (key) => <ActionButton action={pauseKey(key)} />, "action"],
];
