import type { UsagePage, UsageRow } from "@evenkeel/core";
import type { Action } from "../actions/action.js";
import { ActionButton } from "../actions/action-button.js";
import { serverNow } from "../api/connection.js";
import { download } from "../api/request.js";
import { useRead } from "../api/use-read.js";
import { type Tab, Tabs } from "../parts/fields.js";
import { useFilters } from "../parts/filters.js";
import { duration, number } from "../parts/format.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { type Column, Pager, Table } from "../parts/table.js";
import { Facts, Name, Span, TenantLink } from "../parts/values.js";
import { link, type Params, queryOf } from "../shell/route.js";
import { NearTenants } from "../tenants/near-tenants.js";

const periods = { month: "Month", day: "Day", hour: "Hour" };
const groups = { tenant: "Tenant", name: "Job name", queue: "Queue", size: "Size" };
const titles = { ...periods, ...groups };
const fields = {
  from: "From",
  to: "Before",
  timeZone: "Time zone",
  tenant: "Tenant",
  name: "Job name",
  queue: "Queue",
};

/** Such as "2030-01", some months from this one. */
function month(offset: number): string {
  const now = new Date(serverNow());
  return new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + offset)).toISOString().slice(0, 7);
}

export function UsageView({ params }: { params: Params }) {
  const { from, to, timeZone, tenant, name, queue, after, by = "tenant" } = params;
  const { said, form, inWords } = useFilters("usage", params, fields);
  const scope = { from, to, timeZone, tenant, name, queue };
  const page = useRead<UsagePage>(`usage${queryOf({ ...scope, by, after, limit: "100" })}`, {
    everyMs: 15_000,
  });
  const totals = useRead<UsagePage>(`usage?by=&${queryOf(scope).slice(1)}`, { everyMs: 15_000 });
  const chosen = (Object.keys(titles) as (keyof typeof titles)[]).filter((each) =>
    by.split(",").includes(each),
  );

  const range = (text: string, from?: string, to?: string): Tab => [
    text,
    link("usage", { ...said, from, to }),
    from === params.from && to === params.to,
  ];
  const toggle = ([each, title]: [string, string]): Tab => {
    const isOn = by.split(",").includes(each);
    // There is one period at the most.
    const others = chosen.filter((other) => other !== each && !(other in periods && each in periods));
    return [title, link("usage", { ...said, by: (isOn ? others : [...others, each]).join(",") }), isOn];
  };
  const save: Action = {
    label: "Download CSV",
    needs: "client",
    async run() {
      const { from, to, timeZone, tenant, name, queue } = said;
      const query = queryOf({ from, to, timeZone, tenant, name, queue, by, format: "csv" });
      await download(`usage${query}`, `usage-${(from || month(0)).replace(/[^\w-]/g, "-")}.csv`);
      return "The file has every row, and its times are milliseconds.";
    },
  };

  return (
    <Page
      title="Usage"
      subtitle="What jobs have cost. It equals their own figures, and outlives them."
      actions={<ActionButton action={save} />}
    >
      <Tabs
        label="Period"
        tabs={[
          range("This month"),
          range("Last month", month(-1), month(0)),
          range("Last 12 months", month(-11)),
        ]}
      />
      {form()}
      <p class="muted small">
        From and Before take a month such as {month(0)}, a day such as {month(0)}-01, or an instant. The zone
        is UTC unless you name one.
      </p>
      {!page.error && <Loaded from={totals}>{({ rows }) => <Totals row={rows[0]} />}</Loaded>}
      <div class="inline wraps">
        <span class="muted">A row for each</span>
        <Tabs label="Group by" tabs={[...Object.entries(groups), ...Object.entries(periods)].map(toggle)} />
      </div>
      <Loaded from={inWords(page)}>
        {({ rows, next }) => (
          <>
            <Table
              label="Usage"
              rows={rows}
              keyOf={(row) => JSON.stringify(chosen.map((each) => row[each]))}
              columns={[
                ...chosen.map((each): Column<UsageRow> => [titles[each], (row) => cell(row, each)]),
                ...figures,
              ]}
              empty={
                <Empty title="No usage in this period">
                  <NearTenants view="usage" params={params} />
                </Empty>
              }
            />
            <Pager view="usage" params={params} next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function cell(row: UsageRow, field: keyof typeof titles) {
  const value = row[field] ?? "";
  if (field === "tenant") return <TenantLink id={value} />;
  return field in periods ? value : <Name of={value} />;
}

const counts = { attempts: "Attempts", succeeded: "Succeeded", failed: "Failed" } as const;
const times = { slotMs: "Slot time", cpuMs: "CPU time", costMs: "Cost" } as const;
const entries = <Key extends string>(titles: Record<Key, string>) =>
  Object.entries(titles) as [Key, string][];

const figures: Column<UsageRow>[] = [
  ...entries(counts).map(([field, title]): Column<UsageRow> => [title, (row) => number(row[field]), "end"]),
  ...entries(times).map(
    ([field, title]): Column<UsageRow> => [
      title,
      (row) => (
        <span title={`${number(row[field])} ms`}>
          <Span ms={row[field] || null} />
        </span>
      ),
      "end",
    ],
  ),
];

function Totals({ row }: { row: UsageRow | undefined }) {
  const all = [
    ...entries(counts).map(([field, title]) => [title, number(row?.[field] ?? 0)]),
    ...entries(times).map(([field, title]) => [title, duration(row?.[field] ?? 0)]),
  ];
  return (
    <section class="card padded">
      <Facts look="figures" of={Object.fromEntries(all)} />
    </section>
  );
}
