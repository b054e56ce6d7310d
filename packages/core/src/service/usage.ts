import { checkHistoryQuery, checkUsageQuery } from "../checks/usage.js";
import { EvenkeelError } from "../errors.js";
import type { Service } from "../ports/service.js";
import type { UsageStore } from "../ports/usage.js";
import { readHistory } from "../usage/read-history.js";
import { readUsage } from "../usage/read-usage.js";
import { searchesInTurn } from "./searches.js";

/** Without a store it refuses every call, and says that `lacking` is what keeps no usage. */
export function usageService(
  store: UsageStore | undefined,
  lacking: string,
): Pick<Service, "usage" | "history"> {
  const inTurn = searchesInTurn();
  return {
    async usage(query) {
      const checked = checkUsageQuery(query);
      return inTurn(checked.tenants, () => readUsage(withUsage(store, lacking), checked));
    },
    async history(query) {
      const checked = checkHistoryQuery(query);
      return inTurn(checked.tenants, () => readHistory(withUsage(store, lacking), checked));
    },
  };
}

export function withUsage(store: UsageStore | undefined, lacking: string): UsageStore {
  if (store) return store;
  throw new EvenkeelError("invalid_config", `This ${lacking} keeps no usage and no history. Upgrade it.`);
}
