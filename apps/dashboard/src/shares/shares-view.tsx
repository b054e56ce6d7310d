import type { LaneHealth } from "@evenkeel/core/internal";
import { useRef } from "preact/hooks";
import { useRead } from "../api/use-read.js";
import { BacklogChart, WaitChart } from "../history/charts.js";
import { type Range, RangePicker, rangeOf, zoomer } from "../history/range.js";
import { whySlow } from "../history/why-slow.js";
import { OldestWait } from "../operations/queues-view.js";
import { Field } from "../parts/fields.js";
import { laneName, number } from "../parts/format.js";
import { Empty, Loaded, Page, Section } from "../parts/page.js";
import { Facts, Headline } from "../parts/values.js";
import { link, type Params, queryOf } from "../shell/route.js";
import { chartedTenants, ShareChart } from "./share-chart.js";
import { ShareTable } from "./share-table.js";
import { judgeShares, type LaneReport, rowsOf } from "./verdict.js";

type Lane = { queue: string; size: string };

const load = ({ ready, running }: LaneHealth) => ready + running;

export function SharesView({ params: given }: { params: Params }) {
  const read = useRead<{ lanes: LaneHealth[] }>("overview/lanes");
  const lanes = read.data?.lanes ?? [];
  // The busiest when the view opens. It does not change under the reader's eyes.
  const opening = useRef<Lane>();
  opening.current ??= lanes.toSorted((a, b) => load(b) - load(a))[0];
  const lane = given.queue ? { queue: given.queue, size: given.size ?? "sm" } : opening.current;
  const params = { ...given, queue: lane?.queue, size: lane?.size };
  const health = lanes.find(({ queue, size }) => queue === lane?.queue && size === lane.size);
  const range = rangeOf(params, "15m");

  return (
    <Page
      title="Shares"
      subtitle="Who gets the workers' time, beside what their weights entitle them to."
      actions={
        lane && (
          <>
            <LanePicker lanes={health ? lanes : [lane, ...lanes]} params={params} />
            <RangePicker view="shares" params={params} range={range} />
          </>
        )
      }
    >
      <Loaded from={read}>
        {() =>
          lane ? (
            <LaneShares lane={lane} health={health} params={params} range={range} />
          ) : (
            <section class="card">
              <Empty title="No jobs yet">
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

function LanePicker({ lanes, params }: { lanes: Lane[]; params: Params }) {
  const hrefOf = ({ queue, size }: Params) => link("shares", { ...params, queue, size });
  return (
    <Field label="Lane">
      <select value={hrefOf(params)} onChange={(event) => location.assign(event.currentTarget.value)}>
        {lanes.map((lane) => (
          <option key={hrefOf(lane)} value={hrefOf(lane)}>
            {laneName(lane)}
          </option>
        ))}
      </select>
    </Field>
  );
}

interface LaneSharesProps {
  lane: Lane;
  /** Absent for a lane that has been empty for long. It may still have a history. */
  health: LaneHealth | undefined;
  params: Params;
  range: Range;
}

function LaneShares({ lane: { queue, size }, health, params, range }: LaneSharesProps) {
  const read = useRead<LaneReport>(
    `overview/shares${queryOf({ queue, size, ...range.query })}`,
    range.polling,
  );
  const isLive = range.name !== "";
  const zoom = zoomer("shares", params);
  return (
    <Loaded from={read}>
      {(report) => {
        const rows = rowsOf(report, health?.slots ?? 0, isLive);
        return (
          <>
            <section class="card summary">
              <Headline of={judgeShares(isLive ? health : undefined, rows, range.words)} />
              <Facts
                look="figures"
                of={{
                  "Active tenants": number(report.activeTenants),
                  Running: number(health?.running ?? 0),
                  Slots: number(health?.slots ?? 0),
                  Ready: number(health?.ready ?? 0),
                  "Oldest wait": <OldestWait lanes={health ? [health] : []} />,
                }}
              />
            </section>
            <ShareChart report={report} zoom={zoom} />
            <ShareTable
              queue={queue}
              rows={rows}
              charted={chartedTenants(report)}
              range={{ ...range.query, range: range.name }}
            />
            <p class="muted footnote">
              {report.activeTenants > rows.length &&
                "These are the tenants with the most jobs, the most slot time or the longest wait. "}
              Tenants that wait for their turn are entitled to its slot time by weight. One that is capped,
              paused or has no backlog is entitled to what it uses. The last four columns are of this moment.
            </p>
            <Section title="Why was it slow?" />
            <section class="card summary">
              <Headline of={whySlow(report.lane, range.words, "lane")} />
            </section>
            <div class="charts">
              <WaitChart past={report.lane} zoom={zoom} />
              <BacklogChart past={report.lane} zoom={zoom} />
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
