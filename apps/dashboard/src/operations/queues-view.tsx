import type { LaneStatus, Queue } from "@evenkeel/core";
import { showName } from "@evenkeel/core/internal";
import { change, path } from "../api/request.js";
import { usePoll } from "../api/use-poll.js";
import { stateLabel } from "../jobs/job-state.js";
import { counted } from "../parts/format.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { PauseButton } from "../parts/pause-button.js";
import { type Column, Table } from "../parts/table.js";
import { Badge, Count } from "../parts/values.js";
import { link } from "../shell/route.js";

export function QueuesView() {
  const polled = usePoll<{ queues: Queue[] }>("queues");
  const lanes = usePoll<{ lanes: LaneStatus[] }>("lanes").data?.lanes ?? [];
  const lanesOf = ({ name }: Queue) => lanes.filter(({ queue }) => queue === name);

  function status(queue: Queue) {
    if (queue.paused) return <Badge tone="warn">Paused</Badge>;
    const stranded = lanesOf(queue).filter(({ workers, ready }) => workers === 0 && ready > 0);
    if (stranded.length > 0)
      return <Badge tone="bad">No worker for {stranded.map(({ size }) => size).join(", ")}</Badge>;
    return queue.running + queue.ready > 0 ? (
      <Badge tone="good">Active</Badge>
    ) : (
      <Badge tone="plain">Idle</Badge>
    );
  }
  const laneLinks = (queue: Queue) => (
    <span class="inline">
      {lanesOf(queue).map(({ size, slots }) => (
        <a key={size} href={link("shares", { queue: queue.name, size })}>
          {size} <span class="muted">({counted(slots, "slot")})</span>
        </a>
      ))}
    </span>
  );
  const counts = (["scheduled", "ready", "blocked", "running"] as const).map(
    (state): Column<Queue> => [
      stateLabel(state),
      (queue) => <Count of={queue[state]} href={link("jobs", { queue: queue.name, state })} />,
      "end",
    ],
  );
  const pause = ({ name, paused }: Queue) => (
    <PauseButton
      name={name}
      paused={paused}
      setPaused={(pauses) => change("POST", path`queues/${name}/${pauses ? "pause" : "resume"}`)}
    />
  );

  return (
    <Page
      title="Queues"
      subtitle="A queue has a lane for each size of job. Tenants share each lane by weight."
    >
      <Loaded from={polled}>
        {({ queues }) => (
          <Table
            label="Queues"
            rows={queues}
            keyOf={({ name }) => name}
            empty={<Empty title="No queues yet">A queue is created by its first job.</Empty>}
            columns={[
              ["Queue", ({ name }) => <strong class="name">{showName(name)}</strong>],
              ["Status", status],
              ["Lanes", laneLinks],
              ...counts,
              ["Action", pause, "end"],
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
