import { readFileSync } from "node:fs";

// This file and every built chunk sit one folder below package.json.
export const version: string = JSON.parse(
  readFileSync(new URL("../package.json", import.meta.url), "utf8"),
).version;
