import { showName } from "@evenkeel/core/internal";
import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import { serverNow } from "../api/connection.js";
import { maySee, type ViewName } from "../shell/access.js";
import { link, type Params } from "../shell/route.js";
import { duration, number, relative } from "./format.js";
import { Stale } from "./page.js";
import { isTrouble, type Tone, type Verdict } from "./tone.js";

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** Good news lasts only as long as it can be checked. */
function useChecked(verdict: Verdict): Verdict {
  const unknown = { tone: "plain", text: "Not known", why: "The latest data could not be read." } as const;
  return useContext(Stale) && !isTrouble(verdict) ? unknown : verdict;
}

export function Status({ of }: { of: Verdict }) {
  const { tone, text, why } = useChecked(of);
  return (
    <span class={`badge ${tone}`} title={why}>
      {text}
    </span>
  );
}

export function Headline({ of }: { of: Verdict }) {
  const { tone, text, why } = useChecked(of);
  return (
    <div class={`verdict ${tone}`}>
      <h2 aria-live="polite">{text}</h2>
      <p class="muted">{why}</p>
    </div>
  );
}

export function Time({ at, full = false }: { at: string | null | undefined; full?: boolean }) {
  if (!at) return <None />;
  const date = new Date(at);
  const exact = date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
  return (
    <time dateTime={at} title={full ? at : exact}>
      {full ? exact : relative(date.getTime() - serverNow())}
    </time>
  );
}

export function Span({ ms }: { ms: number | null | undefined }) {
  return typeof ms === "number" ? duration(ms) : <None />;
}

export function None() {
  return <span class="muted">–</span>;
}

export interface Place {
  to: ViewName;
  params?: Params;
}

interface LinkProps extends Place {
  look?: "button";
  label?: string;
  children: ComponentChildren;
}

/** Plain text for a role that may not see the view, and nothing at all if it would have been a button. */
export function Link({ to, params, look, label, children }: LinkProps) {
  if (!maySee(to)) return look ? null : <span>{children}</span>;
  return (
    <a class={look} href={link(to, params)} aria-label={label}>
      {children}
    </a>
  );
}

const wholeLetters = 26;
const tailLetters = 10;

/** A long name loses its middle, since names often differ only at their end. */
export function Name({ of }: { of: string }) {
  const shown = showName(of);
  const letters = shown.length > wholeLetters ? [...new Intl.Segmenter().segment(shown)] : [];
  const cut = letters.at(-tailLetters)?.index;
  return (
    <span class="name" title={shown}>
      {cut ? <span class="head">{shown.slice(0, cut)}</span> : null}
      {shown.slice(cut)}
    </span>
  );
}

export function NameLink({ of, ...place }: Place & { of: string }) {
  // A screen reader would put a space between the two parts of a long name.
  return (
    <Link {...place} label={showName(of)}>
      <Name of={of} />
    </Link>
  );
}

export function TenantLink({ id }: { id: string }) {
  return <NameLink of={id} to="tenant" params={{ id }} />;
}

export function LaneLink({ queue, size }: { queue: string; size: string }) {
  return (
    <Link to="shares" params={{ queue, size }}>
      <Name of={queue} /> · {size}
    </Link>
  );
}

/** The end of a job's id. Jobs that were submitted together share the start. */
export function JobId({ id }: { id: string }) {
  return (
    <code class="muted" title={id}>
      …{id.slice(-8)}
    </code>
  );
}

/** A count that leads to the jobs that it counts. */
export function Count({ of, jobs }: { of: number; jobs: Params }) {
  return of === 0 ? <span class="muted">0</span> : <a href={link("jobs", jobs)}>{number(of)}</a>;
}

/** Text that may be long: two lines of it, and the rest on hover. */
export function Clipped({ text }: { text: string | undefined }) {
  return text ? (
    <span class="clipped muted" title={text}>
      {text}
    </span>
  ) : null;
}

/** Labelled values: as large figures, or as a list. One that is false or undefined is left out. */
export function Facts({ look, of }: { look: "figures" | "list"; of: Record<string, ComponentChildren> }) {
  return (
    <dl class={look}>
      {Object.entries(of)
        .filter(([, value]) => value !== false && value !== undefined && value !== null)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
