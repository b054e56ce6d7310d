/** A ready job's place in its share. */
export interface Position {
  priority: number;
  enqueueSeq: number;
}

export function comparePositions(a: Position, b: Position): number {
  return a.priority - b.priority || a.enqueueSeq - b.enqueueSeq;
}

/**
 * A range of a share's ready jobs: from a position to the end of `lastPriority`. A share's cursors are in order
 * and cover all its ready jobs, so a scan never walks the dead index rows of jobs that have left.
 */
export type Cursor = readonly [priority: number, enqueueSeq: number, lastPriority: number];

const maxCursors = 8;

/** A cursor over the job's priority covers it already, unless the job has come back to an earlier place. */
export function covering(cursors: readonly Cursor[], added: Position): readonly Cursor[] {
  const { priority, enqueueSeq } = added;
  const index = cursors.findIndex(([first, , last]) => first <= priority && priority <= last);
  const over = cursors[index];
  if (over) {
    const isAhead = over[0] === priority && enqueueSeq < over[1];
    return isAhead ? cursors.with(index, [priority, enqueueSeq, over[2]]) : cursors;
  }
  const all = [...cursors, [priority, enqueueSeq, priority] as const].sort((a, b) => a[0] - b[0]);
  const [last, extra] = all.slice(maxCursors - 1);
  return last && extra ? [...all.slice(0, maxCursors - 1), [last[0], last[1], extra[2]]] : all;
}

/** `head` is the share's first ready job. */
export function startingAt(cursors: readonly Cursor[], head: Position): readonly Cursor[] {
  const left = cursors.filter(([, , last]) => last >= head.priority);
  left[0] = [head.priority, head.enqueueSeq, left[0]?.[2] ?? head.priority];
  return left;
}
