import { silentLogger } from "@evenkeel/core/kit";
import { atTestEnd, postgresUrl, startPgBouncer, startProxy } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { session } from "../fixtures/sessions.js";
import { statement } from "./database.js";
import { createPgDriver } from "./pg-driver.js";
import { ownPools } from "./pg-pools.js";
import { schemaNamed } from "./schema.js";

// PgBouncer gives a session to the next client when it hears that a transaction has ended, even halfway through the
// last client's next message. With these links, that is where a large message would be if it had not waited.
async function behindSlowPooler() {
  const portOf = (url) => Number(new URL(url).port);
  const toServer = await startProxy(portOf(postgresUrl()));
  const pooler = await startPgBouncer(toServer.route(postgresUrl()), { sessions: 1 });
  atTestEnd(() => pooler.stop());
  const toPooler = await startProxy(portOf(pooler.url));
  const pools = ownPools(toPooler.route(pooler.url), 2, 1);
  const database = createPgDriver(pools, schemaNamed("unused"), silentLogger);
  atTestEnd(() => database.close());
  const neighbour = await session("", pooler.url);
  toServer.delay(30, "down");
  toPooler.throttle(4_000_000);

  /** The neighbour is always in line for the one session, and must get its own answers. */
  async function besideNeighbour(work) {
    let isDone = false;
    const asking = async () => {
      while (!isDone) expect((await neighbour.query("select 7 as mine")).rows).toEqual([{ mine: 7 }]);
    };
    const [result] = await Promise.all([work().finally(() => (isDone = true)), asking()]);
    return result;
  }
  return { database, besideNeighbour };
}

const large = "x".repeat(900_000);
const measure = statement("select length($1::text) as length");
const measured = [{ length: large.length }];

it("behind a pooler, a statement does not follow a refused one before the refusal is complete", async () => {
  const { database, besideNeighbour } = await behindSlowPooler();
  const rows = await besideNeighbour(async () => {
    await expect(database.query(statement("select nonsense($1::text)"), [large])).rejects.toThrow("nonsense");
    return database.query(measure, [large]);
  });
  expect(rows).toEqual(measured);
});

it("behind a pooler, a round is not sent while the one before it commits", async () => {
  const { database, besideNeighbour } = await behindSlowPooler();
  const round = async (text) => {
    let answer = [];
    const work = async (tx) => tx.send(measure, [text], (rows) => (answer = rows));
    await database.transaction(work, { reserved: true, overlaps: true });
    return answer;
  };
  await round("");
  const answers = await besideNeighbour(() => Promise.all([round(""), round(large)]));
  expect(answers).toEqual([[{ length: 0 }], measured]);
});
