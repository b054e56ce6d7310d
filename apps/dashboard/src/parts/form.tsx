import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { go, link, type Params } from "../shell/route.js";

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

interface FiltersProps {
  view: string;
  params: Params;
  /** Labels by parameter. */
  fields: Record<string, string>;
  /** Parameters that are set elsewhere, and stay. */
  kept?: Params;
}

/** Text filters that live in the address. */
export function Filters({ view, params, fields, kept }: FiltersProps) {
  const form = useRef<HTMLFormElement>(null);
  // Only when the address changes: a poll must not undo what is being typed.
  useLayoutEffect(() => {
    for (const input of form.current?.querySelectorAll("input") ?? []) input.value = params[input.name] ?? "";
  }, [params]);
  return (
    <form ref={form} class="filters" onSubmit={submitted((values) => go(view, { ...kept, ...values }))}>
      {Object.entries(fields).map(([name, label]) => (
        <Field key={name} label={label}>
          <input name={name} autocomplete="off" spellcheck={false} />
        </Field>
      ))}
      <button type="submit">Filter</button>
      {Object.keys(fields).some((name) => params[name]) && (
        <a class="button quiet" href={link(view, kept)}>
          Clear
        </a>
      )}
    </form>
  );
}

export function Tabs({
  label,
  tabs,
}: {
  label: string;
  tabs: [text: string, href: string, isCurrent: boolean][];
}) {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(([text, href, isCurrent]) => (
        <a key={href} href={href} aria-current={isCurrent}>
          {text}
        </a>
      ))}
    </nav>
  );
}
