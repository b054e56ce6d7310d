import { until } from "@evenkeel/test-support/servers";
import type { Cluster } from "./cluster.js";
import type { Member } from "./member.js";

/** Freezes a replica in the middle of a round, and thaws it only once it has lost the scheduler lock. */
export async function freezeLockHolder({ pool, sql }: Cluster, replica: Member) {
  const has = async (text: string) => (await sql(text, [replica.name])).length > 0;
  const waits = () =>
    has("select from pg_stat_activity where application_name = $1 and wait_event_type = 'Lock'");
  const holds = () =>
    has(`select from evenkeel.scheduler_state state join pg_stat_activity on backend_xid = state.xmax
         where application_name = $1`);

  // Holding the lock makes the replica queue for it. Frozen there, it is given the lock and cannot give it back.
  for (let tries = 0; tries < 20; tries++) {
    const blocker = await pool.connect();
    try {
      await blocker.query("begin; select from evenkeel.scheduler_state for update");
      await until(waits, { message: `${replica.name} to queue for the lock` });
      const heldMs = await replica.frozen(async () => {
        await blocker.query("commit");
        if (!(await until(holds, { timeoutMs: 1_000 }).catch(() => false))) return undefined;
        const since = performance.now();
        await until(async () => !(await holds()), { message: `${replica.name} to lose the lock` });
        return performance.now() - since;
      });
      // Less means that its whole transaction had been sent before the freeze.
      if (heldMs > 1_000) return { lockHeldMs: heldMs };
    } finally {
      blocker.release(true);
    }
  }
  throw new Error(`${replica.name} was never caught with the scheduler lock.`);
}
