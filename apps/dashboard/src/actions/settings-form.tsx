import { useRef, useState } from "preact/hooks";
import { Field, submitted } from "../parts/fields.js";
import { allows, type Role } from "../shell/access.js";
import { type Outcome, usePerformer } from "./action.js";
import { type FormField, inFormWords, type Texts, type Values, valuesOf } from "./form-values.js";

interface SettingsFormProps {
  title: string;
  needs: Role;
  fields(texts: Texts): FormField[];
  /** What the server has. It shows in each field until that is edited. */
  stored: Texts;
  /** `edited` names the fields that were touched, so that a save need not undo somebody else's change. */
  save(values: Values, edited: readonly string[]): Promise<Outcome>;
}

/** Every editor. A role that may not save sees the values alone. */
export function SettingsForm({ title, needs, fields: fieldsFor, stored, save }: SettingsFormProps) {
  const form = useRef<HTMLFormElement>(null);
  const [edits, setEdits] = useState<Texts>({});
  const [error, setError] = useState<ReturnType<typeof inFormWords>>();
  const texts = { ...stored, ...edits };
  const fields = fieldsFor(texts);
  const mayEdit = allows(needs);
  const { isBusy, perform } = usePerformer((cause) => {
    // The view is about to replace this form with the news that its subject is gone.
    if (cause.code === "not_found") return false;
    const worded = inFormWords(fields, cause);
    setError(worded);
    form.current?.querySelector<HTMLElement>(`[name="${worded.name}"]`)?.focus();
    return form.current !== null;
  });

  const submit = submitted(async () => {
    setError(undefined);
    if (!(await perform(() => save(valuesOf(fields, texts), Object.keys(edits))))) return;
    // What was typed while the save was under way has not been saved.
    setEdits((now) => Object.fromEntries(Object.entries(now).filter(([name, text]) => text !== edits[name])));
  });
  function discard() {
    setEdits({});
    setError(undefined);
  }
  const isEdited = Object.keys(edits).length > 0;

  function control({ name, kind, choices, placeholder }: FormField) {
    const common = {
      name,
      value: texts[name] ?? "",
      "aria-invalid": error?.name === name,
      onInput: ({ currentTarget: { value } }: { currentTarget: { value: string } }) =>
        setEdits((last) => ({ ...last, [name]: value })),
    };
    if (!choices) {
      const typed = { ...common, placeholder, autocomplete: "off", spellcheck: false, readOnly: !mayEdit };
      return kind === "json" ? <textarea rows={4} {...typed} /> : <input {...typed} />;
    }
    return (
      <select {...common} disabled={!mayEdit}>
        {Object.entries(choices).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    );
  }

  return (
    <form ref={form} class="card padded stack" onSubmit={submit}>
      <h2>{title}</h2>
      <div class="fields">
        {fields.map((field) => (
          <Field key={field.name} label={field.label} hint={field.hint}>
            {control(field)}
          </Field>
        ))}
      </div>
      {error && (
        <p role="alert" class="notice bad">
          {error.message}
        </p>
      )}
      {mayEdit && (
        <div class="actions">
          <button type="submit" class="primary" disabled={!isEdited} aria-busy={isBusy}>
            {isBusy ? "Saving…" : "Save"}
          </button>
          <button type="button" class="quiet" disabled={!isEdited} onClick={discard}>
            Discard changes
          </button>
        </div>
      )}
    </form>
  );
}
