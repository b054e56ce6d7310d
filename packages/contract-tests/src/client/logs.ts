import { expect } from "vitest";
import { type RouteTest, refused } from "./harness.js";

export function logCases(test: RouteTest): void {
  test("a job's lines are read while it runs, from a cursor on, until it is deleted", async (harness) => {
    const { service, store, add, start, finish } = harness;
    const jobId = await add();
    expect(await service.logs(jobId)).toMatchObject({ lines: [], dropped: 0 });
    const running = await start();
    const message = `'); --\0\n"é\\`;
    const line = { atMs: 1_000, level: "warn", message, fieldsJson: '{"at":[1]}' } as const;
    await store.logs?.append([{ jobId, attempt: 1, lines: [line], dropped: 2, through: 3 }]);
    const { cursor, ...log } = await service.logs(jobId);
    const lines = [{ at: new Date(1_000), level: "warn", attempt: 1, message, fields: { at: [1] } }];
    expect(log).toEqual({ lines, dropped: 2 });
    expect(await service.logs(jobId, { after: cursor })).toEqual({ lines: [], dropped: 2, cursor });

    const next = { atMs: 2_000, level: "info", message: "next" } as const;
    await store.logs?.append([{ jobId, attempt: 1, lines: [next], dropped: 0, through: 4 }]);
    expect((await service.logs(jobId, { after: cursor })).lines).toMatchObject([
      { message: "next", fields: {} },
    ]);
    await refused(service.logs(jobId, { after: "yesterday" }), "invalid_input", "after");
    await finish(running);
    await service.delete(jobId);
    await refused(service.logs(jobId), "not_found");
  });
}
