import { initial } from "./001-initial.js";
import { submit } from "./002-submit.js";
import { upkeep } from "./003-upkeep.js";
import { fence } from "./004-fence.js";
import { leaders } from "./005-leaders.js";
import { continuity } from "./006-continuity.js";
import { rounds } from "./007-rounds.js";
import { logs } from "./008-logs.js";
import { fairness } from "./009-fairness.js";
import { once } from "./012-once.js";
import { tags } from "./013-tags.js";
import { enqueue } from "./014-enqueue.js";
import { jobTypes } from "./015-job-types.js";
import { keys } from "./016-keys.js";
import { rateLimitOptions } from "./018-rate-limit-options.js";
import { trees } from "./019-trees.js";
import { waits } from "./020-waits.js";
import { steps } from "./021-steps.js";
import { givingWay } from "./022-giving-way.js";
import { earlierUsage } from "./024-earlier-usage.js";
import { usage } from "./024-usage.js";
import { overview } from "./027-overview.js";
import { shareVersions } from "./028-share-versions.js";

/** Forward only: once released, a migration never changes. */
export const migrations: readonly Migration[] = [
  { name: "001-initial", sql: initial },
  { name: "002-submit", sql: submit },
  { name: "003-upkeep", sql: upkeep },
  { name: "004-fence", sql: fence },
  { name: "005-leaders", sql: leaders, allowsOlderCode: true },
  { name: "006-continuity", sql: continuity },
  { name: "007-rounds", sql: rounds },
  { name: "008-logs", sql: logs, allowsOlderCode: true },
  { name: "009-fairness", sql: fairness },
  // No submit writes these two tables, so a plain build blocks none, and it waits for no open transaction.
  {
    name: "010-seat-lines",
    sql: "create index tenants_in_line on evenkeel.tenants (tier, tier_tag) where waits_for_seat;",
  },
  {
    name: "011-idle-shares",
    sql: "create index shares_idle on evenkeel.shares (lane_id, changed_at) where backlog = 0 and running = 0;",
  },
  { name: "012-once", sql: once, allowsOlderCode: true },
  { name: "013-tags", sql: tags, allowsOlderCode: true },
  { name: "014-enqueue", sql: enqueue, allowsOlderCode: true },
  { name: "015-job-types", sql: jobTypes },
  { name: "016-keys", sql: keys },
  { name: "018-rate-limit-options", sql: rateLimitOptions, allowsOlderCode: true },
  { name: "019-trees", sql: trees },
  { name: "020-waits", sql: waits },
  { name: "021-steps", sql: steps },
  { name: "022-giving-way", sql: givingWay, allowsOlderCode: true },
  // In one transaction, so that no job is charged between the two.
  { name: "024-usage", sql: usage + earlierUsage },
  { name: "027-overview", sql: overview, allowsOlderCode: true },
  { name: "028-share-versions", sql: shareVersions },
];

/** What this code names when it takes the scheduler lock. */
export const writerVersion = migrations.length;

/** The version from which the schema has a least writer. */
export const firstFencedVersion = 4;

export type Migration = {
  name: string;
  /** Code that does not know this migration may start and dispatch beside it. Otherwise it may only submit and read. */
  allowsOlderCode?: boolean;
} & (
  | { sql: string }
  /** An index on a table that is in use, built without blocking writes. `on` is all that follows ON. */
  | { index: string; on: string }
);
