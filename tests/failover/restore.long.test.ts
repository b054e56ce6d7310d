import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { atTestEnd, openStore, startPostgres } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { createHarness } from "../../packages/contract-tests/src/store/harness.js";

it("G7: a clean restart leaves no gap, and a dump that is restored twice gives no event id out twice", async () => {
  const server = await startPostgres();
  atTestEnd(() => server.stop());
  const tool = (name, input?) => execFileSync(join(server.bin, name), ["-d", server.url], { input });
  const open = () => openStore({ connectionString: server.url, schema: "evenkeel" });
  async function runOne(after: string) {
    const h = createHarness(await open());
    const id = await h.add();
    await h.finish(await h.start());
    const events = (await h.events()).filter((event) => BigInt(event.id) > BigInt(after));
    expect(events.map(({ jobId }) => jobId)).toEqual([id, id, id]);
    await h.store.close();
    return events.at(-1);
  }

  let last = await runOne("0");
  const dump = tool("pg_dump");
  await server.restart();
  last = await runOne(last.id);
  expect([last.id, last.lastGap]).toEqual(["6", undefined]);
  for (let restores = 0; restores < 2; restores++) {
    tool("psql", `set client_min_messages = error; drop schema evenkeel cascade;\n${dump}`);
    last = await runOne(last.id);
    expect(last.lastGap.after).toBe("3");
  }
});
