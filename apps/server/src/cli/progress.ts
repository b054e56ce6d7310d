const width = 30;

/** A bar on standard error: redrawn in place on a terminal, and elsewhere a line for each quarter. */
export function startProgress(label: string, total: number): { update(done: number): void; end(): void } {
  const { stderr } = process;
  const steps = stderr.isTTY ? 100 : 4;
  let drawn = -1;

  function update(done: number): void {
    const fraction = total > 0 ? Math.min(1, done / total) : 1;
    const step = Math.floor(fraction * steps);
    if (step === drawn) return;
    drawn = step;
    const bar = "█".repeat(Math.floor(fraction * width)).padEnd(width, "░");
    const line = `${label} ${bar} ${String(Math.floor(fraction * 100)).padStart(3)}%`;
    stderr.write(stderr.isTTY ? `\r${line}` : `${line}\n`);
  }

  update(0);
  return { update, end: () => stderr.isTTY && stderr.write("\n") };
}
