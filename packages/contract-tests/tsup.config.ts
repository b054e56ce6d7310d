import { library } from "../../tools/tsup.js";

export default library([
  "src/index.ts",
  "src/store.ts",
  "src/client.ts",
  "src/governor.ts",
  "src/transport.ts",
  "src/history.ts",
]);
