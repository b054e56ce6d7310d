import type { RateWindow } from "../keys/rate-window.js";

/** A permit that a job needs in order to start. */
export interface Demand {
  key: string;
  /** The key as the user wrote it. */
  label: string;
  limit: number;
  whenTaken: "queue in order" | "queue" | "discard";
  /** Only a rate limit has these two. */
  perMs?: number;
  units?: number;
}

// `KeyUse` and `ClaimRecord` are stored as JSON, so a field may be added, and none renamed. One that is missing is blank.

/** What a limit allows. Only a rate limit has a period. */
export interface Terms {
  limit: number;
  perMs?: number;
}

/** All that is known of a key beside its holders. */
export interface KeyUse {
  /** What a job last gave it. */
  terms: Terms | null;
  override: Terms | null;
  paused: boolean;
  throttledUntilMs: number;
  window: RateWindow;
  /** Its starts were counted under a stopped clock, so they need no margin. */
  isExact?: true;
  /** The periods that its recent jobs have given, in rising order. */
  periods: number[];
  /** The jobs in its claims' lines, and the highest limit that they have given since there were none. */
  blocked: number;
  highestLimit: number;
  /** The ready jobs that have the key. */
  ready: number;
  readyUnits: number;
  /** What a lane's clock and total weight are to its shares, these are to the key's claims. */
  clock: number;
  weight: number;
  /** The clock without its drift: how far the starts alone have taken it. */
  reached: number;
  offer: Offer | null;
  /** Room that is kept for a job which has several keys, and has never found all of them free. */
  kept: { jobId: string; units: number } | null;
  /** The job whose turn it was last found no room. Otherwise its waiters are held by something else. */
  isScarce: boolean;
  /** When the job whose turn it is will have room. */
  opensAtMs: number | null;
  /** It was written while unsettled, and its lines have had no pass since. A later write must not take its timer away. */
  isOwedPass: boolean;
}

/** The room of a global key or a rate limit that has gone to ready jobs. Nobody with a later turn gets it, unless they fail to start. */
export interface Offer {
  units: number;
  /** The turn of the last of those jobs. */
  horizon: number;
  /** The turn that all waiting tenants would be at, had the starts since the offer began been shared out exactly. */
  level: number;
  /** Each of their starts puts this off, up to `latestMs`. */
  untilMs: number;
  latestMs: number;
}

/** One tenant at one key. */
export interface ClaimRecord {
  /** The service that it has had, divided by its weight: units of a rate limit, or else milliseconds of holding. */
  tag: number;
  /** The part of the tag that is only an estimate of how much longer its running jobs will hold a global key. */
  provisional: number;
  /** What it adds to its key's total weight. That is 0 while it has no waiting job. */
  weight: number;
  /** Orders claims whose turns are equal. */
  seq: number;
  /** It has started no job since it was last idle. */
  isNew: boolean;
  /** By their names in the waiters' table. */
  lines: Record<string, Line>;
  /** By `laneName`. */
  ready: Record<string, Readied>;
  /** Its part of a global rate limit's window. It is only for show. */
  window: RateWindow;
}

/** The jobs of one share that are blocked on a key, and give it the same terms. */
export interface Line extends Terms {
  lane: string;
  blocked: number;
  /** Of a recent job, as a guess at how many will fit. */
  units: number;
  /** None of its jobs has a lower priority number. */
  priority: number;
  /** Enough of its jobs wait at another of their keys. It has no turn until fewer than `below` are left there. */
  restsOn?: { key: string; below: number };
}

/** The ready jobs of one share that have a key. */
export interface Readied {
  jobs: number;
  units: number;
  /** What their starts are likely to add to the tag, before the division by weight. */
  cost: number;
  /** The highest priority number among them, and the units of those with a lower one. */
  priority: number;
  urgentUnits: number;
  /** They would fill the key, so the share's lines have no turn until one of them has moved. */
  isFull: boolean;
  movedAtMs: number;
}
