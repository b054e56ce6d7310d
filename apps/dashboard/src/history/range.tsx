import { useState } from "preact/hooks";
import { serverNow } from "../api/connection.js";
import { Field, submitted, Tabs } from "../parts/fields.js";
import { clockTime } from "../parts/format.js";
import type { ViewName } from "../shell/access.js";
import { go, link, type Params } from "../shell/route.js";

const minuteMs = 60_000;
const presets = new Map<string, [minutes: number, words: string]>([
  ["5m", [5, "5 minutes"]],
  ["15m", [15, "15 minutes"]],
  ["1h", [60, "hour"]],
  ["6h", [360, "6 hours"]],
  ["24h", [1_440, "24 hours"]],
  ["7d", [10_080, "7 days"]],
  ["30d", [43_200, "30 days"]],
]);

export interface Range {
  /** The preset, or "" for a range with fixed ends. */
  name: string;
  /** For a sentence: "in the last hour". */
  words: string;
  /** With `polling`, this reads the range. */
  query: Params;
  polling: { everyMs: number; lastMs?: number };
}

export function rangeOf({ range = "", from, to }: Params, usual: string): Range {
  if (from && to) {
    const words = `from ${clockTime(from)} to ${clockTime(to)}`;
    return { name: "", words, query: { from, to }, polling: { everyMs: 30_000 } };
  }
  const name = presets.has(range) ? range : usual;
  const [minutes, words] = presets.get(name) ?? [60, "hour"];
  const everyMs = minutes > 60 ? 30_000 : 3_000;
  return { name, words: `in the last ${words}`, query: {}, polling: { everyMs, lastMs: minutes * minuteMs } };
}

/** Goes to a fixed range of the same view. */
export function zoomer(view: ViewName, params: Params) {
  return (fromMs: number, toMs: number) =>
    go(view, {
      ...params,
      range: undefined,
      from: new Date(fromMs).toISOString(),
      to: new Date(toMs).toISOString(),
    });
}

export function RangePicker({ view, params, range }: { view: ViewName; params: Params; range: Range }) {
  const [isOpen, setOpen] = useState(false);
  const isFixed = range.name === "";
  const zoom = zoomer(view, params);
  const to = (isFixed && Date.parse(params.to ?? "")) || serverNow();
  const from = (isFixed && Date.parse(params.from ?? "")) || to - (range.polling.lastMs ?? 0);
  return (
    <div class="range">
      <div class="inline">
        <Tabs
          label="Time range"
          tabs={[...presets.keys()].map((name) => [
            name,
            link(view, { ...params, range: name, from: undefined, to: undefined }),
            name === range.name,
          ])}
        />
        {!isFixed && (
          <button type="button" class="quiet" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            Other…
          </button>
        )}
      </div>
      {(isOpen || isFixed) && <Ends key={`${params.from} ${params.to}`} from={from} to={to} zoom={zoom} />}
    </div>
  );
}

function Ends({ from, to, zoom }: { from: number; to: number; zoom: ReturnType<typeof zoomer> }) {
  const [start] = useState({ from: localText(from), to: localText(to) });
  const show = submitted(({ from = "", to = "" }) => zoom(Date.parse(from), Date.parse(to)));
  return (
    <form class="filters" onSubmit={show}>
      {(["from", "to"] as const).map((end) => (
        <Field key={end} label={end === "from" ? "From" : "To"}>
          <input type="datetime-local" name={end} required max="9999-12-31T23:59" defaultValue={start[end]} />
        </Field>
      ))}
      <button type="submit">Show</button>
    </form>
  );
}

function localText(ms: number): string {
  return new Date(ms - new Date(ms).getTimezoneOffset() * minuteMs).toISOString().slice(0, 16);
}
