import type { Share } from "@evenkeel/core/scheduling";
import { writerOf } from "./busy-rows.js";

export const writeShares = writerOf<Share>({
  name: "shares",
  key: {
    tenant: ["text", (share) => share.account.id],
    queue: ["text", (share) => share.lane.queue],
    size: ["text", (share) => share.lane.size],
  },
  fixed: { id: ["bigint", (share) => share.id] },
  changing: {
    lane_id: ["bigint", (share) => share.lane.id],
    tag: ["numeric", (share) => share.tag],
    provisional: ["numeric", (share) => share.provisional],
    tier_weight: ["float8", (share) => share.tierWeight],
    head_seq: ["bigint", (share) => share.headSeq],
    runnable: ["boolean", (share) => share.runnable],
    weight: ["float8", (share) => share.weight],
    cursors: ["json", (share) => JSON.stringify(share.cursors)],
    ready: ["bigint", (share) => share.ready],
    running: ["integer", (share) => share.running],
    backlog: ["bigint", (share) => share.backlog],
    average_cost_ms: ["float8", (share) => share.averageCostMs],
    average_wait_ms: ["float8", (share) => share.averageWaitMs],
    served_ms: ["float8", (share) => share.servedMs],
    average_estimate_ms: ["float8", (share) => share.averageEstimateMs],
    average_estimated_cost_ms: ["float8", (share) => share.averageEstimatedCostMs],
    changed_at: ["float8", (_, nowMs) => nowMs],
  },
});
