import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Polled } from "../api/use-poll.js";

interface PageProps {
  title: string;
  subtitle?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, subtitle, actions, children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · Evenkeel`;
  }, [title]);
  return (
    <>
      <div class="heading">
        <div>
          <h1>{title}</h1>
          {subtitle && <p class="muted">{subtitle}</p>}
        </div>
        <div class="actions">{actions}</div>
      </div>
      {children}
    </>
  );
}

/** The loading and error states of one reading. Old data stays on show, and is marked as old. */
export function Loaded<T>({ from, children }: { from: Polled<T>; children(data: T): ComponentChildren }) {
  const { data, error, retry } = from;
  return (
    <>
      {error && (
        <div role="alert" class="notice bad">
          <span>
            {error} {data !== undefined && "What is shown may be out of date."}
          </span>
          <button type="button" onClick={retry}>
            Try again
          </button>
        </div>
      )}
      {data !== undefined && children(data)}
      {data === undefined && !error && (
        <div role="status" class="card empty loading">
          Loading…
        </div>
      )}
    </>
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
