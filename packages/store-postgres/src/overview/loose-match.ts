// PostgreSQL's own means depend on the database: lower() on its locale, normalize() on its encoding, and unaccent on
// an extension. A pattern that spells out every form of each letter works in all of them.

const struck: Record<string, string> = { ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };

/** Lower case, with no accents. */
function fold(text: string): string {
  const bare = text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "");
  return bare.replace(/[øłđıς]/g, (letter) => struck[letter] ?? letter).normalize();
}

let forms: Map<string, string[]> | undefined;

/** The letters that fold to this one. Those of the alphabets that have case and accents are all below U+2000. */
function formsOf(letter: string): string[] {
  if (!forms) {
    forms = new Map();
    for (let code = 0x41; code < 0x2000; code++) {
      const form = String.fromCharCode(code);
      if (/\p{L}/u.test(form)) forms.set(fold(form), [...(forms.get(fold(form)) ?? []), form]);
    }
  }
  return forms.get(letter) ?? [letter.replace(/[!-/:-@[-`{-~]/, "\\$&")];
}

// A longer pattern would be too complex for PostgreSQL.
const patternLetters = 40;

/** Each word of a search: folded, for names in ASCII, and as a pattern for the others. */
export function looseWords(text: string): { plain: string; pattern: string }[] {
  const words = fold(text)
    .trim()
    .replace(/^["'“‘`](.+)["'”’`]$/s, "$1")
    .split(/\s+/);
  return [...new Set(words)].filter(Boolean).map((plain) => ({
    plain,
    pattern: [...plain]
      .slice(0, patternLetters)
      .map((letter) => `(?:${formsOf(letter).join("|")})`)
      .join("[\u0300-\u036f]*"),
  }));
}
