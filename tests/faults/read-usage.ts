import { createService } from "@evenkeel/core/service";

/** The whole usage ledger, read while the replicas go on folding it. */
export async function readUsage(store) {
  const service = createService(store);
  const from = new Date(Date.now() - 86_400_000);
  const { rows } = await service.usage({ from, by: ["hour", "tenant", "name", "queue", "size"] });
  await service.close();
  return rows;
}
