import { library } from "../../tools/tsup.js";

export default library([
  "src/index.ts",
  "src/internal.ts",
  "src/kit.ts",
  "src/scheduling.ts",
  "src/service.ts",
]);
