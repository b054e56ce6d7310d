import { defineConfig } from "tsup";

// What is measured runs as plain JavaScript on the built packages, as a user's program would.
export default defineConfig({
  entry: ["src/child.ts", "src/noop-handlers.ts"],
  format: "esm",
  target: "node20",
  clean: true,
  tsconfig: "../../tsconfig.build.json",
});
