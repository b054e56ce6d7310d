/** What somebody meant by text that they typed or pasted. Spaces at its edges count only inside quotes. */
export function meant(text: string): string {
  const trimmed = text.trim();
  try {
    if (/^".+"$/s.test(trimmed)) return JSON.parse(trimmed);
  } catch {
    // It only looks quoted.
  }
  return trimmed;
}

/** The text to put in a field, so that `meant` gives this value back. */
export function asTyped(value = ""): string {
  return meant(value) === value && !/[\r\n]/.test(value) ? value : JSON.stringify(value);
}

/** The job id in pasted text, which may have capitals, quotes or a log line around it. */
export function jobIdIn(text: string): string {
  return /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/.exec(text.toLowerCase())?.[0] ?? text.trim();
}
