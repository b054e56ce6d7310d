import { clientContract } from "@evenkeel/contract-tests/client";
import { createService } from "@evenkeel/core/service";
import { openStore } from "@evenkeel/test-support";
import { serveHttp } from "../fixtures/http.js";
import { httpService } from "../fixtures/http-service.js";

clientContract(async () => {
  const store = await openStore();
  const service = createService(store);
  const { url } = await serveHttp({ service, insight: store.insight });
  return { service: httpService(url), store, close: () => service.close() };
});
