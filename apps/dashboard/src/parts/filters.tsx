import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { inFormWords } from "../actions/form-values.js";
import { RequestError } from "../api/request.js";
import type { Reading } from "../api/use-read.js";
import type { ViewName } from "../shell/access.js";
import { go, link, type Params } from "../shell/route.js";
import { Field, submitted } from "./fields.js";
import { asTyped, meant } from "./typed-text.js";

/**
 * Text filters that live in the address. `said` is the address as the fields have it, submitted or not. Tabs and
 * actions go by that, so that none of them overlooks what has been typed.
 */
export function useFilters(view: ViewName, params: Params, labels: Record<string, string>) {
  const [draft, setDraft] = useState({ params, texts: {} as Params });
  const texts = draft.params === params ? draft.texts : {};
  const names = Object.keys(labels);
  const textOf = (name: string) => texts[name] ?? asTyped(params[name]);
  const withEach = (value: (name: string) => string): Params => ({
    ...params,
    after: undefined,
    ...Object.fromEntries(names.map((name) => [name, value(name)])),
  });
  const said = withEach((name) => meant(textOf(name)));

  const form = (more?: ComponentChildren) => (
    <form class="filters" onSubmit={submitted(() => go(view, said))}>
      {names.map((name) => (
        <Field key={name} label={labels[name] ?? name}>
          <input
            name={name}
            value={textOf(name)}
            autocomplete="off"
            spellcheck={false}
            onInput={({ currentTarget: { value } }) =>
              setDraft((last) => ({
                params,
                texts: { ...(last.params === params && last.texts), [name]: value },
              }))
            }
          />
        </Field>
      ))}
      {more}
      <button type="submit">Filter</button>
      {names.some((name) => params[name]) && (
        <a
          class="button quiet"
          href={link(
            view,
            withEach(() => ""),
          )}
        >
          Clear
        </a>
      )}
    </form>
  );
  /** A reading whose refusal names a field by its label. */
  function inWords<T>(reading: Reading<T>): Reading<T> {
    const { error } = reading;
    if (!error?.field) return reading;
    const fields = Object.entries(labels).map(([name, label]) => ({ name, label }));
    return { ...reading, error: new RequestError(error.code, inFormWords(fields, error).message) };
  }
  return { said, form, inWords };
}
