export type Texts = Record<string, string>;

export interface FormField {
  /** The API's name for it, by which an error points to it. */
  name: string;
  label: string;
  hint?: string;
  /** What an empty field means. */
  placeholder?: string;
  /** A "number" may also be a duration with a unit. Default: "text". */
  kind?: "text" | "number" | "json";
  /** Labels by value. */
  choices?: Record<string, string>;
}

export type Values = Record<string, string | number | null>;

/** An empty field is null. What is not a number goes as text, so that the server says what is wrong with it. */
export function valuesOf(fields: readonly FormField[], texts: Texts): Values {
  return Object.fromEntries(
    fields.map(({ name, kind, choices }) => {
      const text = choices ? (texts[name] ?? "") : (texts[name] ?? "").trim();
      if (text === "") return [name, null];
      if (kind !== "number") return [name, text];
      return [
        name,
        /^-?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : text.replace(/(?<=\d)\s+(?=[a-z])/, ""),
      ];
    }),
  );
}

/** The field that an error is about, and its message in the words of the form. */
export function inFormWords(
  fields: readonly FormField[],
  { field, message }: { field?: string; message: string },
): { name?: string; message: string } {
  const culprit =
    fields.find(({ name }) => name === field) ?? fields.find(({ name }) => name.startsWith(`${field}.`));
  // Quoted text is the user's own, and stays. A name that is a plain word is replaced only where it opens the message.
  const worded = message.replace(/"(?:[^"\\]|\\.)*"|[\w.]*\w/g, (word, at) => {
    const named = word === field ? culprit : fields.find(({ name }) => name === word);
    return named && (at === 0 || /[A-Z.]/.test(word)) ? named.label : word;
  });
  return { name: culprit?.name, message: worded.replace(/,? but got (null|undefined)\./, ".") };
}
