import type { ProcessStatus } from "@evenkeel/core";
import { showName } from "@evenkeel/core/internal";
import type { Json } from "../api/request.js";
import { usePoll } from "../api/use-poll.js";
import { counted, number } from "../parts/format.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { type Column, Pager, Table } from "../parts/table.js";
import { None, Time } from "../parts/values.js";
import { link, type Params } from "../shell/route.js";

type Process = Json<ProcessStatus>;

const pageSize = 50;
const shownJobs = 3;

export function WorkersView({ params }: { params: Params }) {
  const polled = usePoll<{ workers: ProcessStatus[]; dispatchers: ProcessStatus[] }>("workers");
  const all = polled.data?.workers;
  const total = (field: "running" | "slots") => all?.reduce((sum, worker) => sum + worker[field], 0) ?? 0;
  const start = Number(params.after) || 0;
  return (
    <Page
      title="Workers"
      subtitle={
        all &&
        `${counted(all.length, "worker")}, with ${number(total("running"))} of ${counted(total("slots"), "slot")} in use.`
      }
    >
      <Loaded from={polled}>
        {({ workers, dispatchers }) => (
          <>
            <Table
              label="Workers"
              rows={workers.slice(start, start + pageSize)}
              keyOf={({ id }) => id}
              columns={[...identity, ...work, ...times]}
              empty={
                <Empty title="No worker is connected">
                  Jobs wait until one is. Start one with <code>evenkeel worker ./handlers.js</code>.
                </Empty>
              }
            />
            <Pager
              view="workers"
              params={params}
              next={workers.length > start + pageSize ? `${start + pageSize}` : null}
            />
            <h2>Dispatchers</h2>
            <Table
              label="Dispatchers"
              rows={dispatchers}
              keyOf={({ id }) => id}
              columns={[...identity, ...times]}
              empty={<Empty title="No dispatcher is registered">No job starts without one.</Empty>}
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}

const identity: Column<Process>[] = [
  ["Id", ({ id }) => <code title={id}>{id.replace(/^dispatcher\W/, "").slice(0, 8)}</code>],
  ["Host", ({ host }) => <span class="name">{host}</span>],
  ["Process", ({ pid }) => pid],
];

const work: Column<Process>[] = [
  ["Size", ({ size }) => size],
  ["Queues", ({ queues }) => <span class="name">{queues.map(showName).join(", ")}</span>],
  ["Slots in use", ({ running, slots }) => `${number(running)} of ${number(slots)}`],
  ["Jobs", jobLinks],
];

const times: Column<Process>[] = [
  ["Started", ({ startedAt }) => <Time at={startedAt} />, "end"],
  ["Last seen", ({ seenAt }) => <Time at={seenAt} />, "end"],
];

function jobLinks({ jobs, running }: Process) {
  if (jobs.length === 0) return <None />;
  return (
    <span class="inline">
      {jobs.slice(0, shownJobs).map((id) => (
        <a key={id} href={link("job", { id })}>
          <code>…{id.slice(-8)}</code>
        </a>
      ))}
      {running > shownJobs && <span class="muted">and {number(running - shownJobs)} more</span>}
    </span>
  );
}
