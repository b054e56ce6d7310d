import { statement } from "../database/database.js";

/** How far the upkeep of the ledger and the history has got. */
export interface Mark {
  nowMs: number;
  dueAtMs: number;
  sampledThroughMs: number;
  agedAtMs: number;
  /** Some jobs from before the ledger may not be counted yet. */
  hasEarlier: boolean;
}

const mark = `
  select evenkeel.now_ms() as "nowMs", due_at as "dueAtMs", sampled_through as "sampledThroughMs", aged_at as "agedAtMs",
    earlier_last is not null as "hasEarlier"
  from evenkeel.usage_mark where id = 1`;

export const patienceMs = 600_000;

export const readMark = statement<Mark>(mark);
/** No row means that another replica is at work. */
export const lockMark = statement<Mark>(`${mark} for update skip locked`);
export const awaitMark = statement<Mark>(`${mark} for update`, patienceMs);

/**
 * For statements that find their rows by an index and then group a great many. Statistics say nothing of how many, so
 * the planner is told to hash. A replica that freezes with the mark's lock loses it.
 */
export const inBulk = statement(`
  select set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
    set_config('enable_sort', 'off', true), set_config('jit', 'off', true), set_config('work_mem', '64MB', true),
    set_config('plan_cache_mode', 'force_generic_plan', true), set_config('max_parallel_workers_per_gather', '0', true),
    set_config('extra_float_digits', '1', true), set_config('idle_in_transaction_session_timeout', '10s', true)`);
