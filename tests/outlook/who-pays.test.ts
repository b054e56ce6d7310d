import { restrictService } from "@evenkeel/core/service";
import { openStore } from "@evenkeel/test-support";
import { expect, test, vi } from "vitest";
import { openClient, openService, serve } from "../client/routes.js";

test.for([1, 8])(
  "only status works out an outlook, for %i jobs at once over gRPC with a bound token",
  async (length) => {
    const store = await openStore();
    const outlook = vi.spyOn(store.jobs, "outlook");
    const service = restrictService(openService(store), { role: "client", tenants: ["acme"] });
    const client = openClient({ url: (await serve(service)).url });
    const jobs = await client.submitMany(Array.from({ length }, () => ({ job: "report", tenant: "acme" })));
    const forEach = (call) => Promise.all(jobs.map(({ id }) => call(id)));

    await client.jobs.list();
    await forEach((id) => client.logs(id));
    await forEach((id) =>
      expect(client.result(id, { timeout: 200 })).rejects.toMatchObject({ code: "timeout" }),
    );
    expect(outlook).not.toHaveBeenCalled();
    expect((await forEach((id) => client.status(id))).map(({ ahead }) => ahead)).toEqual([...jobs.keys()]);
  },
);
