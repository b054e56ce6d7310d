import { cp } from "node:fs/promises";
import { library } from "../../tools/tsup.js";

export default {
  ...library(["src/main.ts", "src/worker/record-imports.ts"]),
  dts: false,
  // The dashboard is a development dependency, so it is built first and ships only as these files.
  onSuccess: () => cp("../dashboard/dist", "dist/dashboard", { recursive: true }),
};
