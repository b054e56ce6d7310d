import { number, percent } from "../parts/format.js";
import { Empty } from "../parts/page.js";
import { Table } from "../parts/table.js";
import { Count, NameLink, None, Span, Status } from "../parts/values.js";
import type { Params } from "../shell/route.js";
import type { ShareRow } from "./verdict.js";

interface ShareTableProps {
  queue: string;
  rows: ShareRow[];
  charted: string[];
  /** The range, which a link to a tenant keeps. */
  range: Params;
}

export function ShareTable({ queue, rows, charted, range }: ShareTableProps) {
  const scale = Math.max(0.01, ...rows.flatMap(({ gets, entitled }) => [gets ?? 0, entitled])) * 1.05;
  const colour = ({ tenant }: ShareRow) => ({
    "--colour": charted.includes(tenant) ? `var(--series-${charted.indexOf(tenant)})` : "var(--edge)",
  });
  const count = (field: "running" | "backlog", state: string) => (row: ShareRow) => (
    <Count of={row.now?.[field] ?? 0} jobs={{ tenant: row.tenant, queue, state }} />
  );
  const tenant = (row: ShareRow) => (
    <>
      <i class="swatch" style={colour(row)} />
      <NameLink of={row.tenant} to="tenant" params={{ id: row.tenant, ...range }} />
    </>
  );
  const bar = (row: ShareRow) => (
    <div class="bar" style={colour(row)} aria-hidden="true">
      <span style={{ width: `${((row.gets ?? 0) / scale) * 100}%` }} />
      <i style={{ left: `${(row.entitled / scale) * 100}%` }} />
    </div>
  );

  return (
    <Table
      label="Shares"
      rows={rows}
      keyOf={(row) => row.tenant}
      empty={
        <Empty title="No tenant was active">Tenants appear here when they have jobs in this lane.</Empty>
      }
      columns={[
        ["Tenant", tenant],
        ["Status", ({ verdict }) => <Status of={verdict} />],
        ["Gets", ({ gets }) => (gets === null ? <None /> : <strong>{percent(gets)}</strong>), "end"],
        ["Entitled", ({ entitled }) => percent(entitled), "end"],
        ["Share and entitlement", bar, "wide"],
        ["95% waited", ({ total }) => <Span ms={total?.waitP95Ms} />, "end"],
        [
          "Weight",
          ({ now }) =>
            now?.weight ? <span title={`Tier ${now.tier}`}>{number(now.weight)}</span> : <None />,
          "end",
        ],
        ["Running", count("running", "running"), "end"],
        ["Backlog", count("backlog", "scheduled,ready,blocked"), "end"],
        ["Oldest wait", ({ now }) => <Span ms={now?.oldestWaitMs} />, "end"],
      ]}
    />
  );
}
