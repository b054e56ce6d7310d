import { showName } from "@evenkeel/core/internal";
import type { ComponentChildren } from "preact";
import { link } from "../shell/route.js";
import { number, relative } from "./format.js";

export type Tone = "good" | "warn" | "bad" | "busy" | "plain";

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Time({ at, full = false }: { at: string | null | undefined; full?: boolean }) {
  if (!at) return <None />;
  const date = new Date(at);
  const exact = date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
  return (
    <time dateTime={at} title={full ? at : exact}>
      {full ? exact : relative(date.getTime() - Date.now())}
    </time>
  );
}

export function None() {
  return <span class="muted">–</span>;
}

export function TenantLink({ id }: { id: string }) {
  return (
    <a class="name" href={link("tenant", { id })} title={showName(id)}>
      {showName(id)}
    </a>
  );
}

/** A count that leads to what it counts. */
export function Count({ of, href }: { of: number; href: string }) {
  return of === 0 ? <span class="muted">0</span> : <a href={href}>{number(of)}</a>;
}

/** Labelled values: as large figures, or as a list. */
export function Facts({ look, of }: { look: "figures" | "list"; of: Record<string, ComponentChildren> }) {
  return (
    <dl class={look}>
      {Object.entries(of).map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
