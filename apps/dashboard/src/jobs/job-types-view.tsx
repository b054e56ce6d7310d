import { ActionButton, pauseAction } from "../actions/action-button.js";
import { change, path } from "../api/request.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { type Column, Pager, slice, Table } from "../parts/table.js";
import { Badge, Count } from "../parts/values.js";
import type { Params } from "../shell/route.js";
import { type TypeRow, typeColumns, useJobTypeRows } from "./job-type-rows.js";

export function JobTypesView({ params }: { params: Params }) {
  const { rows } = useJobTypeRows();
  const page = slice(params, 100);
  return (
    <Page
      title="Job types"
      subtitle="All jobs of one name, in every tenant and queue, over about the last hour."
    >
      <Loaded from={rows}>
        {(rows) => (
          <>
            <Table
              key={params.after}
              label="Job types"
              rows={page.of(rows.toSorted((a, b) => a.name.localeCompare(b.name)))}
              keyOf={({ name }) => name}
              columns={typeColumns.toSpliced(1, 0, running).concat([pause])}
              empty={<Empty title="No job types yet">A type is listed from its first job on.</Empty>}
            />
            <Pager view="job-types" params={params} next={page.next(rows.length)} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

const running: Column<TypeRow> = [
  "Running",
  ({ name, running, paused }) => (
    <>
      {paused && <Badge tone="warn">Paused</Badge>} <Count of={running} jobs={{ name, state: "running" }} />
    </>
  ),
  "end",
];

const pause: Column<TypeRow> = [
  "Action",
  ({ name, paused }) => (
    <ActionButton
      action={pauseAction(name, paused, (verb) => change("POST", path`job-types/${name}/${verb}`))}
    />
  ),
  "action",
];
