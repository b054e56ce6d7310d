/** Text that PostgreSQL and protobuf both accept, cut to `maxBytes`. */
export function clean(text: string, maxBytes: number): string {
  // Encoding replaces lone surrogates.
  const bytes = Buffer.from(text.slice(0, maxBytes + 1).replaceAll("\0", "\\0"));
  if (bytes.length <= maxBytes) return bytes.toString();
  return `${bytes.toString("utf8", 0, maxBytes - 3).replace(/\uFFFD$/, "")}…`;
}
