import { expect } from "vitest";
import { jobs, type RouteTest, refused } from "./harness.js";

export function tagCases(test: RouteTest): void {
  test("a tag finds its jobs to list, count, cancel, retry and delete", async ({ service, add, intake }) => {
    const tag = `import:42, "it's" \\ %`;
    const first = await add({ tags: [tag, "pdf", tag] });
    await intake();
    const second = await add({ tags: [tag], tenant: "other" });
    const plain = await add({ lock: '"tags":["pdf"]' });
    const found = async (filter: object) => (await service.jobs.list(filter)).jobs.map(({ id }) => id);
    expect([(await service.status(second)).tags, (await service.status(plain)).tags]).toEqual([[tag], []]);
    expect(await found({ tag })).toEqual([first, second]);
    expect(await found({ tag, order: "newest", limit: 1 })).toEqual([second]);
    expect(await found({ tag, tenant: "acme", state: "ready" })).toEqual([first]);
    expect(await found({ tag: "import" })).toEqual([]);
    expect([await service.jobs.count({ tag }), await service.jobs.count({ tag, tenant: "other" })]).toEqual([
      2, 1,
    ]);

    expect((await service.jobs.cancel({ tag })).count).toBe(2);
    expect((await service.jobs.retry({ tag: "pdf" })).count).toBe(1);
    expect((await service.jobs.delete({ tag })).count).toBe(1);
    expect([await service.jobs.count({ tag }), await service.jobs.count({ state: "ready" })]).toEqual([1, 2]);
  });

  test("a rare tag is found among many jobs, and a rare tenant under a common tag", async ({
    service,
    add,
  }) => {
    await service.submit(jobs(1_200, { tags: ["common"] }));
    const id = await add({ tags: ["common", "rare"], tenant: "other" });
    for (const filter of [
      { tag: "rare", tenant: "other" },
      { tag: "common", tenant: "other" },
    ]) {
      expect((await service.jobs.list(filter)).jobs).toMatchObject([{ id }]);
    }
  });

  test("too many tags, and one that is too long, are refused", async ({ add }) => {
    await refused(add({ tags: Array.from({ length: 17 }, (_, n) => `t${n}`) }), "invalid_input", "up to 16");
    await refused(add({ tags: ["a", "x".repeat(256)] }), "invalid_input", "tags[1]");
  });
}
