/** Slots that tenants share by weight: a lane's workers, a tier's seats, or one tenant's cap. */
export interface Pool {
  /** How many slots come free after how long. An idle one does so at once. */
  openings: { inMs: number; slots: number }[];
  rivals: Rival[];
}

/** Another tenant, or a crowd of them. All times are slot time. */
export interface Rival {
  weight: number;
  /** How far its tag is above that of the waiting job's share, in milliseconds for each unit of weight. */
  leadMs: number;
  jobMs: number;
  /** Whether its tag is known well enough to count its jobs whole. */
  isExact: boolean;
  readyMs: number;
  /** The slots that it has held of late. It is taken to go on bringing that much work. */
  recentSlots: number;
  /** What its cap and its rate let it hold. */
  mostSlots: number;
  /** The `totalCap` that it shares with others. */
  seats?: { cap: number } | undefined;
}

export interface Turn {
  ahead: number;
  jobMs: number;
  weight: number;
}

const yearMs = 365 * 86_400_000;

/** How long until the pool starts the job, or Infinity if that is not within a year. */
export function waitInPool(pool: Pool, turn: Turn): number {
  const hasStartedBy = (ms: number) => {
    const before = startedBefore(pool.rivals, turn, ms);
    return givenOutMs(pool, before.jobs > 0 ? before : workOf(1, turn.jobMs), ms) > before.ms;
  };
  if (hasStartedBy(0)) return 0;
  if (!hasStartedBy(yearMs)) return Infinity;
  // Halving the ratio, and not the difference, is as exact for a wait of seconds as for one of days.
  let [early, late] = [1, yearMs];
  while (late > early * 1.01) {
    const middle = Math.sqrt(early * late);
    if (hasStartedBy(middle)) late = middle;
    else early = middle;
  }
  return late;
}

/** Some jobs, with the sum of their lengths and of the squares of those. */
interface Work {
  jobs: number;
  ms: number;
  squares: number;
}

function workOf(jobs: number, jobMs: number): Work {
  return { jobs, ms: jobs * jobMs, squares: jobs * jobMs * jobMs };
}

/** The work that starts before the job, if it waits for `ms`. A rival runs until its tag has passed the job's. */
function startedBefore(rivals: readonly Rival[], turn: Turn, ms: number): Work {
  const total = workOf(turn.ahead, turn.jobMs);
  const tagMs = total.ms / turn.weight;
  const seatedMs = new Map<object, number>();
  for (const { weight, leadMs, jobMs, isExact, readyMs, recentSlots, mostSlots, seats } of rivals) {
    const dueJobs = (Math.max(0, tagMs - leadMs) * weight) / jobMs;
    const dueMs = (isExact ? Math.ceil(dueJobs) : dueJobs) * jobMs;
    let workMs = Math.min(
      dueMs,
      readyMs + recentSlots * ms,
      mostSlots === Infinity ? Infinity : mostSlots * ms,
    );
    if (seats) {
      const takenMs = seatedMs.get(seats) ?? 0;
      workMs = Math.min(workMs, seats.cap * ms - takenMs);
      seatedMs.set(seats, takenMs + workMs);
    }
    // What a long job does after the wait is over delays nothing.
    const countedMs = Math.min(jobMs, Math.max(ms, turn.jobMs));
    const jobs = workMs / jobMs;
    total.jobs += jobs;
    total.ms += jobs * countedMs;
    total.squares += jobs * countedMs * countedMs;
  }
  return total;
}

/** How much of such work the pool starts within `ms`. A slot's last job counts whole, and is likely to be a long one. */
function givenOutMs({ openings }: Pool, work: Work, ms: number): number {
  const [meanMs, overhangMs] = [work.ms / work.jobs, work.squares / work.ms / 2];
  let givenMs = 0;
  for (const { inMs, slots } of openings) {
    if (inMs <= ms)
      givenMs += slots * Math.max(meanMs, ms - inMs + Math.min(overhangMs, ms - inMs + meanMs / 2));
  }
  return givenMs;
}

export interface Running {
  jobMs: number;
  ranMs: number;
}

/** `slots` in all, of which `idle` are free now and the others come free as the running jobs end. With none, `jobMs` stands in. */
export function openingsOf(
  slots: number,
  idle: number,
  seen: readonly Running[],
  jobMs: number,
): Pool["openings"] {
  const running = seen.length > 0 ? seen : [{ jobMs, ranMs: 0 }];
  const openings = idle > 0 ? [{ inMs: 0, slots: idle }] : [];
  // The longer that a job has overrun, the longer it is likely to go on.
  const leftMs = running.map(({ jobMs, ranMs }) => Math.abs(jobMs - ranMs)).sort((a, b) => a - b);
  // A job that is due to end just now seldom does, so the ends are taken to come little faster than usual.
  const gapMs = 1 / running.reduce((ends, { jobMs }) => ends + 1.2 / jobMs, 0);
  const each = (slots - idle) / running.length;
  // The first few are kept apart, since a job at the front waits for just those.
  for (let at = 0; each > 0 && at < running.length; ) {
    const size = Math.min(running.length - at, Math.ceil((at + 1) / 8));
    openings.push({ inMs: Math.max(leftMs[at] ?? 0, (at + 1) * gapMs), slots: size * each });
    at += size;
  }
  return openings;
}
