import type { Queue } from "@evenkeel/core";
import type { LaneHealth } from "@evenkeel/core/internal";
import { ActionButton, pauseAction } from "../actions/action-button.js";
import { change, path } from "../api/request.js";
import { useRead } from "../api/use-read.js";
import { capitalized, counted } from "../parts/format.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { type Column, Pager, slice, Table } from "../parts/table.js";
import { type Verdict, worstFirst } from "../parts/tone.js";
import { Clipped, Count, Link, Name, None, Span, Status } from "../parts/values.js";
import type { Params } from "../shell/route.js";
import { judgeLane } from "./lane-verdict.js";

type Row = Queue & { lanes: LaneHealth[]; verdict: Verdict };

export function QueuesView({ params }: { params: Params }) {
  const queues = useRead<{ queues: Queue[] }>("queues");
  const lanes = useRead<{ lanes: LaneHealth[] }>("overview/lanes");
  const page = slice(params, 100);
  return (
    <Page
      title="Queues"
      subtitle="A queue has a lane for each size of job. Tenants share each lane by weight."
    >
      <Loaded from={queues}>
        {({ queues }) => (
          <Loaded from={lanes.error && !lanes.data ? { ...lanes, data: { lanes: [] } } : lanes}>
            {({ lanes }) => (
              <>
                <Table
                  key={params.after}
                  label="Queues"
                  rows={page.of(queues).map((queue) => rowOf(queue, lanes))}
                  keyOf={({ name }) => name}
                  empty={<Empty title="No queues yet">A queue is created by its first job.</Empty>}
                  columns={columns}
                />
                <Pager view="queues" params={params} next={page.next(queues.length)} />
              </>
            )}
          </Loaded>
        )}
      </Loaded>
    </Page>
  );
}

function rowOf(queue: Queue, all: LaneHealth[]): Row {
  const lanes = all.filter((lane) => lane.queue === queue.name);
  const [worst] = lanes.map((lane) => judgeLane({ ...lane, paused: queue.paused })).sort(worstFirst);
  const laneless: Verdict = queue.paused
    ? { tone: "warn", text: "Paused", why: "" }
    : { tone: "plain", text: "Idle", why: "" };
  return { ...queue, lanes, verdict: worst ?? laneless };
}

export function OldestWait({ lanes }: { lanes: readonly LaneHealth[] }) {
  const [oldest] = lanes.flatMap(({ oldest }) => oldest ?? []).sort((a, b) => b.waitMs - a.waitMs);
  if (!oldest) return <None />;
  return (
    <Link to="job" params={{ id: oldest.jobId }}>
      <Span ms={oldest.waitMs} />
    </Link>
  );
}

const laneLinks = ({ name, lanes }: Row) =>
  lanes.map(({ size, slots }) => (
    <div key={size}>
      <Link to="shares" params={{ queue: name, size }}>
        {size} <span class="muted">({counted(slots, "slot")})</span>
      </Link>
    </div>
  ));

const columns: Column<Row>[] = [
  ["Queue", ({ name }) => <Name of={name} />],
  ["Status", ({ verdict }) => <Status of={verdict} />],
  ["Why", ({ verdict }) => <Clipped text={verdict.why} />, "wide"],
  ["Lanes", laneLinks],
  ...(["scheduled", "ready", "blocked", "running"] as const).map(
    (state): Column<Row> => [
      capitalized(state),
      (queue) => <Count of={queue[state]} jobs={{ queue: queue.name, state }} />,
      "end",
    ],
  ),
  ["Oldest wait", ({ lanes }) => <OldestWait lanes={lanes} />, "end"],
  [
    "Action",
    ({ name, paused }) => (
      <ActionButton
        action={pauseAction(name, paused, (verb) => change("POST", path`queues/${name}/${verb}`))}
      />
    ),
    "action",
  ],
];
