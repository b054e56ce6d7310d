import type { History, SinkStatus } from "@evenkeel/core";
import type { LaneHealth, ProcessOverview } from "@evenkeel/core/internal";
import { serverNow } from "../api/connection.js";
import { type Reading, useRead } from "../api/use-read.js";
import { BacklogChart, ThroughputChart, WaitChart } from "../history/charts.js";
import type { Past } from "../history/series.js";
import { typeColumns, useJobTypeRows } from "../jobs/job-type-rows.js";
import { judgeLane } from "../operations/lane-verdict.js";
import { OldestWait } from "../operations/queues-view.js";
import { compact, counted, number, sum } from "../parts/format.js";
import { Empty, Loaded, Page, Section, Stale } from "../parts/page.js";
import { type Column, Table } from "../parts/table.js";
import { type Verdict, worstFirst } from "../parts/tone.js";
import {
  Clipped,
  Count,
  Facts,
  Headline,
  LaneLink,
  Link,
  Name,
  None,
  Span,
  Status,
} from "../parts/values.js";
import * as find from "./findings.js";

const shownRows = 8;

export function OverviewView() {
  const lanes = useRead<{ lanes: LaneHealth[] }>("overview/lanes");
  const processes = useRead<ProcessOverview>("overview/workers?limit=10");
  const sinks = useRead<{ sinks: SinkStatus[] }>("sinks", { everyMs: 5_000 });
  const past = useRead<History>("history?step=1m", { everyMs: 5_000, lastMs: 3_600_000 });
  const { types, failures, rows } = useJobTypeRows();

  const nowMs = serverNow();
  const checks: Reading<unknown>[] = [lanes, processes, sinks, past, types, failures];
  const findings = [
    ...find.inLanes(lanes.data?.lanes ?? []),
    ...(processes.data ? find.inProcesses(processes.data) : []),
    ...(past.data ? find.inAttempts(past.data, nowMs) : []),
    ...find.inSinks(sinks.data?.sinks ?? []),
    ...(failures.data ? find.inFailures(failures.data, nowMs) : []),
    ...find.inJobTypes(types.data?.jobTypes ?? []),
  ].sort(worstFirst);
  const all = lanes.data?.lanes;
  const totals = processes.data?.totals;

  return (
    <Page title="Overview" subtitle="How things stand now, and the last hour.">
      <section class="card">
        <div class="summary">
          <Stale.Provider value={checks.some(({ isStale }) => isStale)}>
            <Headline of={headline(findings, checks, all?.length === 0)} />
          </Stale.Provider>
          <Facts
            look="figures"
            of={{
              "Finished a minute": past.data ? compact(throughput(past.data, nowMs)) : <None />,
              Ready: all ? number(sum(all, ({ ready }) => ready)) : <None />,
              "Oldest wait": <OldestWait lanes={all ?? []} />,
              "Slots in use": totals ? `${number(totals.running)} of ${number(totals.slots)}` : <None />,
            }}
          />
        </div>
        <Findings findings={findings} />
      </section>
      {processes.error && <Loaded from={processes}>{() => null}</Loaded>}
      <Loaded from={past}>
        {(past) => (
          <div class="charts three">
            <ThroughputChart past={past} />
            <WaitChart past={past} />
            <BacklogChart past={past} />
          </div>
        )}
      </Loaded>
      <Section title="Lanes">
        <Link to="queues">All queues</Link>
      </Section>
      <Loaded from={lanes}>{({ lanes }) => <Lanes lanes={lanes} />}</Loaded>
      <Section title="Failures by job type">
        <Link to="job-types">All job types</Link>
      </Section>
      <Loaded from={rows}>
        {(rows) => (
          <Table
            label="Failures by job type"
            rows={rows.filter((row) => row.failedAttempts > 0 || row.failure).slice(0, shownRows)}
            keyOf={({ name }) => name}
            columns={typeColumns}
            empty={<Empty title="Nothing has failed in the last hour" />}
          />
        )}
      </Loaded>
      <Loaded from={sinks}>
        {({ sinks }) =>
          sinks.length > 0 && (
            <>
              <Section title="Event sinks" />
              <Table
                label="Sinks"
                rows={sinks}
                keyOf={({ name }) => name}
                columns={sinkColumns}
                empty={null}
              />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function headline(findings: find.Finding[], checks: Reading<unknown>[], isUnused: boolean): Verdict {
  const [worst] = findings;
  if (worst) {
    const text = `${counted(findings.length, "thing")} ${findings.length === 1 ? "needs" : "need"} attention`;
    return { tone: worst.tone, text, why: findings.length > 1 ? "The most urgent comes first." : "" };
  }
  if (checks.some(({ data }) => data === undefined)) return { tone: "plain", text: "Checking…", why: "" };
  if (isUnused)
    return {
      tone: "plain",
      text: "No jobs yet",
      why: "Submit one with client.submit or evenkeel jobs submit.",
    };
  return {
    tone: "good",
    text: "All is well",
    why: "No lane is stuck, no worker is lost, nothing is failing and no sink lags.",
  };
}

/** Over the last five minutes, or since the first work in them. */
function throughput({ points }: Past, nowMs: number): number {
  const recent = points.filter(({ at }) => Date.parse(at) > nowMs - 300_000);
  const spanMs = nowMs - Date.parse(recent[0]?.at ?? "");
  return spanMs > 0 ? (sum(recent, ({ finished }) => finished) * 60_000) / Math.max(10_000, spanMs) : 0;
}

function Findings({ findings }: { findings: find.Finding[] }) {
  if (findings.length === 0) return null;
  return (
    <ul class="findings" aria-label="Findings">
      {findings.slice(0, shownRows).map(({ tone, text, why, to, params }) => (
        <li key={JSON.stringify([text, params])} class={tone}>
          <strong>
            {to === "overview" ? (
              text
            ) : (
              <Link to={to} params={params}>
                {text}
              </Link>
            )}
          </strong>
          <Clipped text={why} />
        </li>
      ))}
      {findings.length > shownRows && (
        <li class="plain muted">And {number(findings.length - shownRows)} more.</li>
      )}
    </ul>
  );
}

function Lanes({ lanes }: { lanes: LaneHealth[] }) {
  const rows = lanes.map((lane) => ({ ...lane, ...judgeLane(lane) })).sort(worstFirst);
  return (
    <Table
      label="Lanes"
      rows={rows.slice(0, shownRows)}
      keyOf={({ queue, size }) => `${size} ${queue}`}
      empty={<Empty title="No lanes yet">A lane is created by the first job of a queue and size.</Empty>}
      columns={[
        ["Lane", (lane) => <LaneLink {...lane} />],
        ["Status", (lane) => <Status of={lane} />],
        ["Why", ({ why }) => <Clipped text={why} />, "wide"],
        ["Ready", ({ queue, ready }) => <Count of={ready} jobs={{ queue, state: "ready" }} />, "end"],
        ["Blocked", ({ queue, blocked }) => <Count of={blocked} jobs={{ queue, state: "blocked" }} />, "end"],
        ["Running", ({ queue, running }) => <Count of={running} jobs={{ queue, state: "running" }} />, "end"],
        ["Slots", ({ slots }) => number(slots), "end"],
        ["Oldest wait", (lane) => <OldestWait lanes={[lane]} />, "end"],
      ]}
    />
  );
}

const sinkColumns: Column<SinkStatus>[] = [
  ["Sink", ({ name }) => <Name of={name} />],
  ["Status", (sink) => <Status of={find.judgeSink(sink)} />],
  ["Last error", ({ lastError }) => <Clipped text={lastError ?? undefined} />, "wide"],
  ["Events behind", ({ lagEvents }) => number(lagEvents), "end"],
  ["Lag", ({ lagMs }) => <Span ms={lagMs} />, "end"],
];
