import { comparePositions, covering, startingAt } from "./cursors.js";
import type { Job, Share } from "./records.js";

/** The share's ready job at `index` in its order, or undefined when the ledger cannot tell which that is. */
export function readyAt(share: Share, index: number): Job | undefined {
  const job = share.window[index];
  if (!job || share.window.length >= share.ready) return job;
  return share.loadedTo && comparePositions(job, share.loadedTo) <= 0 ? job : undefined;
}

/** How many of the share's first ready jobs are in its window, with none missing between them. */
export function knownReady({ window, ready, loadedTo }: Share): number {
  if (window.length >= ready) return window.length;
  return loadedTo ? window.findLastIndex((job) => comparePositions(job, loadedTo) <= 0) + 1 : 0;
}

export function addToWindow(job: Job): void {
  const { window } = job.share;
  let [low, high] = [0, window.length];
  // Most jobs join at the end, so the search looks there first. Children and resumed jobs join near the front.
  for (let at = high - 1; low < high; at = (low + high) >> 1) {
    if (comparePositions(window[at] ?? job, job) < 0) low = at + 1;
    else high = at;
  }
  window.splice(low, 0, job);
}

export function enterReady(job: Job): void {
  const { share } = job;
  share.ready += 1;
  share.cursors = covering(share.cursors, job);
  share.headSeq = share.cursors[0]?.[1] ?? share.headSeq;
  addToWindow(job);
  if (share.pausedThrough && comparePositions(job, share.pausedThrough) <= 0)
    share.pausedThrough = { priority: job.priority, enqueueSeq: job.enqueueSeq - 1 };
}

export function leaveReady(job: Job): void {
  const { share } = job;
  share.ready -= 1;
  if (share.window[0] === job) share.window.shift();
  else share.window.splice(share.window.indexOf(job), 1);
  noteHead(share);
}

/** Moves the share's cursors and its rank up to its first ready job, if the ledger can tell which that is. */
export function noteHead(share: Share): void {
  const head = readyAt(share, 0);
  if (share.ready === 0) share.cursors = [];
  else if (head) {
    share.cursors = startingAt(share.cursors, head);
    share.headSeq = head.enqueueSeq;
  }
}
