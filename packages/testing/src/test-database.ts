import { PGlite } from "@electric-sql/pglite";
import type { Logger, Store } from "@evenkeel/core";
import { createPostgresStore } from "@evenkeel/store-postgres";
import { onceInMemory } from "./once-in-memory.js";

/** A store in memory whose clock stands still, so that a slow machine cannot make a retry or a tick come due. */
export async function openTestDatabase(startMs: number, logger: Logger) {
  const pglite = template ? await PGlite.create({ loadDataDir: template }) : await createMigrated(logger);
  // A copy looks like a restored backup to the store, which would then leave a gap in the ids of events.
  await pglite.query("insert into evenkeel.continuity default values");
  await pglite.query("update evenkeel.clock set offset_ms = $1", [startMs]);
  const store = createPostgresStore({ pglite, logger });
  let nowMs = startMs;
  return {
    store: withoutTransactions(store),
    nowMs: () => nowMs,
    async moveTo(atMs: number) {
      if (atMs <= nowMs) return;
      await store.advanceClock(atMs - nowMs);
      nowMs = atMs;
    },
    async close() {
      await store.close();
      await pglite.close();
    },
  };
}

/**
 * A store runs its statements on the `tx` that it is given, and the application's `tx` belongs to a real database.
 * So every method that takes one must be given none here, or a test's jobs would reach live workers.
 */
function withoutTransactions(store: Store): Store {
  const submit: Store["submits"]["submit"] = (jobs, options) =>
    store.submits.submit(jobs, { ...options, tx: undefined });
  const own = store.steps;
  const steps: Store["steps"] = own && {
    ...own,
    notify: (notification, options) => own.notify(notification, { ...options, tx: undefined }),
  };
  return { ...store, steps, once: onceInMemory(), submits: { ...store.submits, submit } };
}

/** Creating a database takes several times as long as loading a copy of one. */
let template: Blob | undefined;

async function createMigrated(logger: Logger): Promise<PGlite> {
  const pglite = await PGlite.create();
  const store = createPostgresStore({ pglite, logger });
  try {
    await store.migrate().finally(() => store.close());
    await pglite.exec(stopClock);
    template ??= await pglite.dumpDataDir("none");
    return pglite;
  } catch (error) {
    await pglite.close();
    throw error;
  }
}

// The store reads all time through this function, as the real time plus the offset that advanceClock moves.
const stopClock = `
  create or replace function evenkeel.now_ms() returns float8 language plpgsql as $$
  begin return (select offset_ms from evenkeel.clock where id = 1); end $$;
  create or replace function evenkeel.has_stopped_clock() returns boolean language sql stable as $$ select true $$`;
