import { openBullMq } from "./bullmq.js";
import type { Contender, Setting } from "./contender.js";
import { openEvenkeel } from "./evenkeel.js";
import { openGraphile } from "./graphile.js";
import { openPgBoss } from "./pg-boss.js";

export const contenders = {
  Evenkeel: (setting) => openEvenkeel(setting),
  graphile: (setting) => openGraphile(setting, false),
  "graphile batched": (setting) => openGraphile(setting, true),
  "pg-boss": openPgBoss,
  "BullMQ Redis": (setting) => openBullMq(setting, "redis"),
  "BullMQ Postgres": (setting) => openBullMq(setting, "postgres"),
} satisfies Record<string, (setting: Setting) => Promise<Contender>>;
