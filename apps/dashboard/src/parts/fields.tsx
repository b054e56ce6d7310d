import type { ComponentChildren } from "preact";
import type { Params } from "../shell/route.js";

interface FieldProps {
  label: string;
  hint?: string;
  children: ComponentChildren;
}

export function Field({ label, hint, children }: FieldProps) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field">
      <span>{label}</span>
      {children}
      {hint && <small>{hint}</small>}
    </label>
  );
}

/** A form's submit handler, given the values by name. */
export function submitted(act: (values: Params) => unknown) {
  return (event: Event) => {
    event.preventDefault();
    act(Object.fromEntries(new FormData(event.currentTarget as HTMLFormElement)) as Params);
  };
}

export type Tab = [text: string, href: string, isCurrent: boolean];

export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }) {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(([text, href, isCurrent]) => (
        <a key={text} href={href} aria-current={isCurrent}>
          {text}
        </a>
      ))}
    </nav>
  );
}
