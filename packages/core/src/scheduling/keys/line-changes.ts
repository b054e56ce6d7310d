import type { Ledger } from "../ledger/ledger.js";
import type { Job } from "../ledger/records.js";
import { keysOf, type Place, waitingPlacesOf } from "./job-keys.js";
import { isPauseKey } from "./key-names.js";
import { unsettle } from "./permits.js";

export interface LineChanges {
  left: { job: Job; place: Place }[];
  joined: { job: Job; place: Place }[];
  /** Lines whose first job may now be another. One that a job has left goes behind `servedSeq` in its key's turn. */
  touched: { place: Place; servedSeq: number }[];
}

/** How jobs have moved in and out of lines since they had the places `before`. It unsettles the keys of those lines. */
export function noteLineChanges(
  ledger: Ledger,
  jobs: readonly Job[],
  before: (job: Job) => readonly Place[],
): LineChanges {
  const left: LineChanges["left"] = [];
  const joined: LineChanges["joined"] = [];
  const touched = new Map<string, LineChanges["touched"][number]>();
  const touch = (place: Place, servedSeq: number) => {
    // Claims keep every other line.
    if (!place.ordered && !isPauseKey(place.key)) return;
    const name = `${place.key}\0${place.line}`;
    touched.set(name, { place, servedSeq: Math.max(servedSeq, touched.get(name)?.servedSeq ?? 0) });
    if (!isPauseKey(place.key)) unsettle(ledger, place.key);
  };
  for (const job of jobs) {
    const earlier = before(job);
    if (keysOf(job).length === 0 && job.waitKey === null && earlier.length === 0) continue;
    const now = waitingPlacesOf(job);
    for (const place of earlier.filter((old) => !has(now, old))) {
      left.push({ job, place });
      touch(place, ledger.lastSeq);
    }
    for (const place of now) {
      const isNew = !has(earlier, place);
      if (isNew) joined.push({ job, place });
      const isBlockedHere = job.state === "blocked" && job.waitKey === place.key;
      // A pause may have taken the front of a global lock, which then passes to another tenant.
      if (isNew || isBlockedHere || isPauseKey(job.waitKey)) touch(place, 0);
    }
  }
  return { left, joined, touched: [...touched.values()] };
}

function has(places: readonly Place[], { key, line }: Place): boolean {
  return places.some((place) => place.key === key && place.line === line);
}
