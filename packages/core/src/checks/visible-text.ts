// Names are kept exactly, so "acme" and "acme " are two tenants. These functions let a person tell them apart.

// Joiners and selectors are ordinary spelling inside an emoji, and between the letters of Arabic and Indic scripts.
const emoji =
  /\p{Extended_Pictographic}(?:\p{Emoji_Modifier}|\uFE0F|\u200D(?=\p{Extended_Pictographic})|[\u{E0020}-\u{E007E}]+\u{E007F})+|[#*\d]\uFE0F\u20E3/u;
const joinedLetters = /(?<=[\u0600-\u0DFF])[\u200C\u200D](?=[\u0600-\u0DFF])/u;
const unseen = /(?! )[\p{Cc}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/u;
const spellingOrUnseen = new RegExp(`${emoji.source}|${joinedLetters.source}|(${unseen.source})`, "gu");

/** One line on which every character shows, and none drives a terminal. The escapes are JSON's, so JSON stays valid. */
export function escapeInvisible(text: string): string {
  return text.replace(spellingOrUnseen, (match, char?: string) => (char ? escaped(char) : match));
}

/** Whether a name starts or ends with a space, or with a character that does not show. */
export function hasInvisibleEdge(name: string): boolean {
  return /^ | $/.test(name.replace(spellingOrUnseen, (match, char?: string) => (char ? " " : match)));
}

/** A name for a table or a page, where it stands with no quotes unless it would then look like another name. */
export function showName(name: string): string {
  // A page shows two spaces as one, and a name may itself be spelt like a quoted or an escaped one.
  const shown = escapeInvisible(/^ | $| {2}|^".*"$|\\[nu]/s.test(name) ? JSON.stringify(name) : name);
  // An accent can be part of its letter or follow it, and both look the same.
  return shown === shown.normalize() ? shown : shown.replace(/\p{M}/gu, escaped);
}

function escaped(char: string): string {
  if (char === "\n") return "\\n";
  return char
    .split("")
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .join("");
}
