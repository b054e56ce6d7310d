import { until } from "@evenkeel/test-support/servers";
import type { Cluster } from "./cluster.js";

/** Freezes a replica in the middle of a transaction, and thaws it only once it has lost the scheduler lock. */
export async function freezeLockHolder(
  { pool, sql }: Cluster,
  { process: replica, client }: Cluster["replicas"][number],
) {
  const has = async (text: string) => (await sql(text, [replica.name])).length > 0;
  const waits = () =>
    has("select from pg_stat_activity where application_name = $1 and wait_event_type = 'Lock'");
  const holds = () =>
    has(`select from evenkeel.scheduler_state state join pg_stat_activity on backend_xid = state.xmax
         where application_name = $1`);

  // Holding the lock makes the replica queue for it. Frozen there, it is given the lock and cannot give it back.
  for (let tries = 0; tries < 20; tries++) {
    // On a busy machine the replicas may take this session for a frozen holder, and end it.
    const blocker = (await pool.connect()).on("error", () => {});
    try {
      await blocker.query("begin; select from evenkeel.scheduler_state for update");
      // A follower runs no rounds, and a leader sends most of its own whole. A change of settings takes several steps.
      client.tenants.set("lock-holder", { multiplier: tries + 1 }).catch(() => {});
      if (!(await until(waits, { timeoutMs: 2_000 }).catch(() => false))) continue;
      const heldMs = await replica.frozen(async () => {
        await blocker.query("commit").catch(() => {});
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
