/** What other languages, editors and shells put in JSON by mistake, outside its strings. */
const slips: [RegExp, string][] = [
  [/\/\/|\/\*|#/, "JSON has no comments. Remove the comment."],
  [/```/, "It has a Markdown code fence. Remove that line."],
  [/[“”„]/, 'It has curly quotes. Write straight ones: ".'],
  [/'/, "It has single quotes. Write double ones."],
  [
    /[{,]\s*[A-Za-z_$][\w$]*\s*:/,
    "A key has no double quotes around it. On a command line, put the whole JSON in single quotes.",
  ],
  [/\b(NaN|Infinity|nan|inf)\b/, "JSON has no NaN or Infinity. Write null, or a string."],
  [/\b(undefined|None|nil|NULL)\b/, "Write null for a missing value."],
  [/\b(True|False|TRUE|FALSE)\b/, "Write true and false in lower case."],
  [/,\s*([}\]]|$)/, "It has a comma with nothing after it. Remove the comma."],
  [/\}\s*\{/, "One object follows another, with no comma or line break between them."],
  [
    /[^\P{Z} ]|\p{Default_Ignorable_Code_Point}/u,
    "It has an invisible character or a no-break space outside a string.",
  ],
];

/** The likely reason why a text is not JSON, if it is a common one. It never quotes the text, which may be a job's input. */
export function slipIn(text: string): string | undefined {
  // Escapes go first, so that the pattern for a string needs no backtracking however long the text is.
  const bare = text.replace(/\\./gs, "").replace(/"[^"]*"/g, '""');
  const [first] = slips
    .map(([pattern, advice]) => ({ at: bare.search(pattern), advice }))
    .filter(({ at }) => at !== -1)
    .sort((a, b) => a.at - b.at);
  if (first) return first.advice;
  const isOpen = bare.replace(/[^[{]+/g, "").length > bare.replace(/[^\]}]+/g, "").length;
  return isOpen ? "A bracket is never closed: it is cut short, or goes on over several lines." : undefined;
}
