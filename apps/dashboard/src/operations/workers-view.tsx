import type { ProcessHealth, ProcessOverview } from "@evenkeel/core/internal";
import type { Json } from "../api/request.js";
import { useRead } from "../api/use-read.js";
import { counted, number, sum } from "../parts/format.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { type Column, Pager, slice, Table } from "../parts/table.js";
import type { Verdict } from "../parts/tone.js";
import { Link, Name, NameLink, None, Status, TenantLink, Time } from "../parts/values.js";
import { type Params, queryOf } from "../shell/route.js";

type Process = Json<ProcessHealth>;

const verdicts: Record<Process["health"], Verdict> = {
  live: { tone: "good", text: "Healthy", why: "It sends its heartbeats." },
  silent: {
    tone: "warn",
    text: "Not responding",
    why: "It has missed a heartbeat, and keeps its jobs until their leases run out.",
  },
  gone: { tone: "bad", text: "Gone", why: "It ended without a goodbye. It is listed for an hour." },
};

export function WorkersView({ params }: { params: Params }) {
  const page = slice(params);
  const read = useRead<ProcessOverview>(`overview/workers${queryOf(page.query)}`, { everyMs: 2_000 });
  const totals = read.data?.totals;
  return (
    <Page
      title="Workers"
      subtitle={
        totals &&
        `${counted(totals.live, "healthy worker")}, with ${number(totals.running)} of ${counted(totals.slots, "slot")} in use.`
      }
    >
      <Loaded from={read}>
        {({ workers, dispatchers, totals: { live, silent, gone } }) => (
          <>
            <Table
              label="Workers"
              rows={workers}
              keyOf={({ id }) => id}
              columns={[...identity, ...work, ...times]}
              empty={
                <Empty title="No worker is connected">
                  Jobs wait until one is. Start one with <code>evenkeel worker ./handlers.js</code>.
                </Empty>
              }
            />
            <Pager view="workers" params={params} next={page.next(sum([live, silent, gone], Number))} />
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
  [
    "Host",
    ({ id, host, pid }) => (
      <>
        <Name of={host} />
        <div class="muted small">
          <code title={id}>{id.replace(/^dispatcher\W/, "").slice(0, 8)}</code> · process {pid}
        </div>
      </>
    ),
  ],
  ["Status", ({ health }) => <Status of={verdicts[health]} />],
];

const work: Column<Process>[] = [
  ["Size", ({ size }) => size],
  [
    "Queues",
    ({ queues }) =>
      queues.map((queue) => (
        <div key={queue}>
          <Name of={queue} />
        </div>
      )),
  ],
  [
    "Slots in use",
    ({ running, slots, health }) => (health === "gone" ? <None /> : `${number(running)} of ${number(slots)}`),
  ],
  ["Jobs", (worker) => <Jobs {...worker} />, "wide"],
];

const times: Column<Process>[] = [
  ["Started", ({ startedAt }) => <Time at={startedAt} />, "end"],
  ["Last seen", ({ seenAt }) => <Time at={seenAt} />, "end"],
];

function Jobs({ id: worker, jobs, running, health }: Process) {
  if (jobs.length === 0) return <None />;
  return (
    <ul class="chips">
      {health === "gone" && <li class="bare muted">It was running</li>}
      {jobs.map(({ id, name, tenant, state }) => (
        <li key={id}>
          <NameLink of={name} to="job" params={{ id }} /> <span class="muted">for</span>{" "}
          <TenantLink id={tenant} />
          {health === "gone" && <span class="muted"> · now {state}</span>}
        </li>
      ))}
      {running > jobs.length && (
        <li class="bare">
          {health === "gone" ? (
            `and ${number(running - jobs.length)} more`
          ) : (
            <Link to="jobs" params={{ worker }}>
              All {number(running)}
            </Link>
          )}
        </li>
      )}
    </ul>
  );
}
