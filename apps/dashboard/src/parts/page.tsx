import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect } from "preact/hooks";
import { outage } from "../api/connection.js";
import { readAgain } from "../api/request.js";
import type { Reading } from "../api/use-read.js";

interface PageProps {
  title: string;
  badge?: ComponentChildren;
  subtitle?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, badge, subtitle, actions, children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · Evenkeel`;
  }, [title]);
  return (
    <>
      <div class="heading">
        <div>
          <div class="inline">
            <h1>{title}</h1>
            {badge}
          </div>
          {subtitle && <p class="muted">{subtitle}</p>}
        </div>
        <div class="actions">{actions}</div>
      </div>
      {children}
    </>
  );
}

export function Card({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="card padded stack">
      <div class="heading">
        <h2>{title}</h2>
        {aside && <div class="muted small">{aside}</div>}
      </div>
      {children}
    </section>
  );
}

/** The heading of what follows it on the page, with links or controls at its end. */
export function Section({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="heading section">
      <h2>{title}</h2>
      <div class="actions">{children}</div>
    </div>
  );
}

/** True within data that may be out of date. A verdict in it must not say that all is well. */
export const Stale = createContext(false);

interface LoadedProps<T> {
  from: Reading<T>;
  /** What to show when the server has no such thing. */
  missing?: ComponentChildren;
  children(data: T): ComponentChildren;
}

/** The loading and error states of one reading. Old data stays on show, and is marked as old. */
export function Loaded<T>({ from: { key, data, error, isStale }, missing, children }: LoadedProps<T>) {
  const isWithinStale = useContext(Stale);
  if (missing && error?.code === "not_found") return <div class="card">{missing}</div>;
  return (
    <>
      {/* An outage has one notice, at the top of the page. */}
      {error && !outage.get() && (
        <div role="alert" class="notice bad">
          <span>
            {error.message} {data !== undefined && "What is shown may be out of date."}
          </span>
          <button type="button" onClick={readAgain}>
            Try again
          </button>
        </div>
      )}
      {data !== undefined && (
        <div key={key} class={isStale ? "stack stale" : "stack"}>
          <Stale.Provider value={isStale || isWithinStale}>{children(data)}</Stale.Provider>
        </div>
      )}
      {data === undefined && !error && <Loading />}
    </>
  );
}

export function Loading() {
  return (
    <div role="status" class="card empty loading">
      Loading…
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}
