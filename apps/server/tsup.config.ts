import { library } from "../../tools/tsup.js";

export default { ...library(["src/main.ts"]), dts: false };
