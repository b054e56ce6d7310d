import type { LaneShares, LaneStatus } from "@evenkeel/core";
import { showName } from "@evenkeel/core/internal";
import { useMemo, useRef } from "preact/hooks";
import type { Json } from "../api/request.js";
import { usePoll } from "../api/use-poll.js";
import { Field } from "../parts/form.js";
import { counted, duration, number } from "../parts/format.js";
import { Empty, Loaded, Page } from "../parts/page.js";
import { Facts } from "../parts/values.js";
import { link, type Params, queryOf } from "../shell/route.js";
import { History } from "./history.js";
import { windowMs } from "./measure.js";
import { ShareChart } from "./share-chart.js";
import { listedTenants, ShareTable } from "./share-table.js";
import { judgeLane } from "./verdict.js";

/** By lane. They outlive the view, so that a look at a job does not wipe the chart. */
const histories = new Map<string, History>();

const laneLink = ({ queue, size }: LaneStatus) => link("shares", { queue, size });
const load = ({ ready, running }: LaneStatus) => ready + running;

export function SharesView({ params }: { params: Params }) {
  const polled = usePoll<{ lanes: LaneStatus[] }>("lanes");
  const lanes = polled.data?.lanes ?? [];
  // The busiest when the view opens. It does not change under the reader's eyes.
  const opening = useRef<LaneStatus>();
  opening.current ??= lanes.toSorted((a, b) => load(b) - load(a))[0];
  const wanted = params.queue ? { size: "sm", ...params, queue: params.queue } : opening.current;
  const lane = lanes.find(({ queue, size }) => queue === wanted?.queue && size === wanted.size);
  const stranded = lanes.filter((other) => other !== lane && other.workers === 0 && other.runnable > 0);

  return (
    <Page
      title="Shares"
      subtitle="Who gets the workers' time, beside what their weights entitle them to."
      actions={lanes.length > 0 && <LanePicker lanes={lanes} lane={lane} />}
    >
      {stranded.length > 0 && (
        <p class="notice warn">
          <span>
            Jobs wait with no worker in {counted(stranded.length, "other lane")}.{" "}
            <a href={link("queues")}>See the queues</a>
          </span>
        </p>
      )}
      <Loaded from={polled}>
        {() =>
          lane ? (
            <Lane key={laneLink(lane)} lane={lane} isStale={polled.error !== undefined} />
          ) : (
            <section class="card">
              <Empty title={lanes.length > 0 ? "No job has used this lane" : "No jobs yet"}>
                Submit one with <code>client.submit</code> or <code>evenkeel jobs submit</code>, and its
                tenant's share appears here.
              </Empty>
            </section>
          )
        }
      </Loaded>
    </Page>
  );
}

function LanePicker({ lanes, lane }: { lanes: LaneStatus[]; lane: LaneStatus | undefined }) {
  return (
    <Field label="Lane">
      <select
        value={lane ? laneLink(lane) : ""}
        onChange={(event) => location.assign(event.currentTarget.value)}
      >
        {lanes.map((option) => (
          <option key={laneLink(option)} value={laneLink(option)}>
            {showName(option.queue)} · {option.size}
          </option>
        ))}
      </select>
    </Field>
  );
}

function Lane({ lane, isStale }: { lane: LaneStatus; isStale: boolean }) {
  const { queue, size } = lane;
  const polled = usePoll<LaneShares>(`shares${queryOf({ queue, size, limit: `${listedTenants}` })}`, 1_000);
  // One outage needs only one notice.
  return (
    <Loaded from={isStale ? { ...polled, error: undefined } : polled}>
      {(reading) => <Measured lane={lane} reading={reading} />}
    </Loaded>
  );
}

function Measured({ lane, reading }: { lane: LaneStatus; reading: Json<LaneShares> }) {
  const history = histories.get(laneLink(lane)) ?? new History();
  histories.set(laneLink(lane), history);
  const latest = useMemo(() => history.add({ ...reading, atMs: Date.parse(reading.at) }), [history, reading]);
  const { tone, text, why } = judgeLane(lane, latest);
  const isEveryoneListed = reading.shares.length < listedTenants;

  return (
    <>
      <section class="card summary">
        <div class={`verdict ${tone}`}>
          <h2 aria-live="polite">{text}</h2>
          <p class="muted">{why}</p>
        </div>
        <Facts
          look="figures"
          of={{
            "Active tenants": number(reading.activeTenants),
            Running: number(lane.running),
            Slots: number(lane.slots),
            Ready: number(lane.ready),
          }}
        />
      </section>
      <section class="card padded">
        <div class="heading">
          <h2>Share of slot time</h2>
          <p class="muted key">
            <i /> gets <i class="dashed" /> entitled · each point averages {duration(windowMs)}
          </p>
        </div>
        <ShareChart measurements={history.measurements} charted={history.charted} />
      </section>
      <ShareTable
        queue={lane.queue}
        latest={latest}
        charted={history.charted}
        isEveryoneListed={isEveryoneListed}
      />
      <p class="muted footnote">
        {!isEveryoneListed && `These are the ${listedTenants} busiest tenants. `}A tenant is entitled to its
        weight over the total weight of the active tenants. One that is capped, paused or has no backlog gets
        less, and the others share the rest. Wait is a moving average of its jobs' time from ready to start.
      </p>
    </>
  );
}
