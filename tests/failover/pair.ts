import { atTestEnd, startPostgres, startProxy, until } from "@evenkeel/test-support";
import { openSession } from "../database/stack.js";

/** A primary and its streaming standby. `url` leads to whichever takes writes, as a managed database's does. */
export async function startPair() {
  const primary = await startPostgres();
  atTestEnd(() => primary.stop());
  const replication = await startProxy(primary.port);
  const standby = await startPostgres({ standbyOf: replication.route(primary.url) });
  atTestEnd(() => standby.stop());
  const address = await startProxy(primary.port);
  const [onPrimary, onStandby] = await Promise.all([openSession(primary.url), openSession(standby.url)]);

  async function catchUp() {
    const [{ lsn }] = (await onPrimary.query("select pg_current_wal_flush_lsn() as lsn")).rows;
    const replayed = "select where pg_last_wal_replay_lsn() >= $1";
    await until(async () => (await onStandby.query(replayed, [lsn])).rowCount === 1);
  }

  return {
    url: address.route(primary.url),
    catchUp,
    /** The standby gets what has been committed so far, and nothing after it. */
    async fallBehind() {
      await catchUp();
      replication.cut();
    },
    async failOver() {
      await primary.halt({ immediate: true });
      await onStandby.query("select pg_promote()");
      address.retarget(standby.port);
    },
  };
}
