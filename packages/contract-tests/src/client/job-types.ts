import { expect } from "vitest";
import { idsOf, type RouteTest, refused } from "./harness.js";

export function jobTypeCases(test: RouteTest): void {
  test("a job type is paused, listed and resumed, and a repeat changes nothing", async (harness) => {
    const { service, add, start, finish } = harness;
    const name = `a/b %'"é`;
    await add({ name });
    const running = await start();
    for (const _ of ["once", "again"])
      expect(await service.jobTypes.pause(name)).toEqual({ name, paused: true, running: 1 });
    await service.jobTypes.pause("unused");
    const [held, other] = [await add({ name }), await add()];
    await finish(running);
    expect(idsOf(await start())).toEqual([other]);
    expect((await service.status(held)).reason?.code).toBe("job_type_paused");
    expect(await service.jobTypes.list()).toEqual([
      { name, paused: true, running: 0 },
      { name: "report", paused: false, running: 1 },
      { name: "unused", paused: true, running: 0 },
    ]);
    for (const _ of ["once", "again"])
      expect(await service.jobTypes.resume(name)).toEqual({ name, paused: false, running: 0 });
    expect(idsOf(await start())).toEqual([held]);
    await refused(service.jobTypes.pause("x".repeat(300)), "invalid_input", "name");
  });
}
