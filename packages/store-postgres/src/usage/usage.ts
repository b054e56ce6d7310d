import type { UsageStore } from "@evenkeel/core";
import type { Database } from "../database/database.js";
import { only, read } from "../database/indexed.js";
import { erase } from "./erase.js";
import { readMark } from "./mark.js";
import { readHistory } from "./read-history.js";
import { readUsage } from "./read-usage.js";
import { record } from "./record.js";

export function createUsage(database: Database): UsageStore {
  return {
    nowMs: async () => only(await read(database, readMark)).nowMs,
    usage: (query) => readUsage(database, query),
    history: (query) => readHistory(database, query),
    erase: (tenant) => erase(database, tenant),
    record: () => record(database),
  };
}
