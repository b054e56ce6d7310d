import { clientContract } from "@evenkeel/contract-tests/client";
import { createGrpcService } from "@evenkeel/protocol/client";
import { openStore } from "@evenkeel/test-support";
import { describe } from "vitest";
import { openService, serve } from "./routes.js";

describe("direct", () => {
  clientContract(async () => {
    const store = await openStore();
    return { store, service: openService(store) };
  });
});

describe("over gRPC", () => {
  clientContract(async () => {
    const store = await openStore();
    const service = createGrpcService({ url: (await serve(openService(store))).url });
    return { store, service, close: service.close };
  });
});
