import { type Database, statement } from "../database/database.js";
import { only, read } from "../database/indexed.js";
import { childPrefix } from "../steps/child-rules.js";
import { removeOldJobs } from "./remove-jobs.js";

const jobsPerBatch = 5_000;
/** The rest that each kept job adds between two walks from the start, so that walking takes about a hundredth of the time. */
const restPerKeptMs = 0.5;

// A child goes with its root, and a root stays while any of its own children is unfinished.
const nextOld = statement<{ ids: string[]; kept: number; last_at: number | null }>(`
  select coalesce(json_agg(id) filter (where not is_kept), '[]') as ids, count(*) filter (where is_kept) as kept,
    max(finished_at) as last_at
  from (
    select id, finished_at, coalesce(
      (select starts_with(rules, '${childPrefix}') from evenkeel.jobs where id = s.id) or (
        select succeeded + failed + cancelled < (select job_total from evenkeel.parts where job_id = s.id order by last_id desc limit 1)
        from evenkeel.groups where job_id = s.id and name = ''
      ), false
    ) as is_kept
    from evenkeel.job_states s
    where state = $1::text and finished_at >= $2::float8 and finished_at <= (select evenkeel.now_ms()) - $3::float8
    order by finished_at limit ${jobsPerBatch}
  ) old`);

/**
 * Removes the jobs of one final state once they are old, a batch at a time. Those that are kept for their tree stay at
 * the start of the index, and there may be millions. So it remembers how far it has got, and goes back only now and then.
 */
export class OldJobs {
  #fromMs = 0;
  #kept = 0;
  #restartAt: number | undefined;

  constructor(
    private readonly database: Database,
    private readonly state: string,
  ) {}

  async remove(keepMs: number): Promise<{ jobs: number; more: boolean }> {
    const { database, state } = this;
    if (this.#restartAt !== undefined && this.#restartAt <= performance.now()) {
      this.#fromMs = this.#kept = 0;
      this.#restartAt = undefined;
    }
    const {
      ids,
      kept,
      last_at: lastAtMs,
    } = only(await read(database, nextOld, [state, this.#fromMs, keepMs]));
    const jobs = await removeOldJobs(database, ids, state, keepMs);
    const isFull = ids.length + kept === jobsPerBatch;
    this.#kept += kept;
    if (kept > 0 && lastAtMs !== null) {
      // Jobs that finished in one round tie, and the batch may have ended among them. So it normally reads those again.
      this.#fromMs = isFull && jobs === 0 && lastAtMs === this.#fromMs ? lastAtMs + 0.001 : lastAtMs;
    }
    if (!isFull)
      this.#restartAt ??= performance.now() + (this.#kept < jobsPerBatch ? 0 : this.#kept * restPerKeptMs);
    return { jobs, more: isFull && jobs + kept > 0 };
  }
}
