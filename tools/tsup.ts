import { defineConfig } from "tsup";

/** The build of one published package. ESM alone: Node 20.19 loads it through `require` too. */
export function library(entry: string[]) {
  return defineConfig({
    entry,
    format: "esm",
    target: "node20",
    // Declarations are most of a build's time, and `pnpm start` has no use for them.
    dts: process.env.BUILD_TYPES !== "false",
    clean: true,
    removeNodeProtocol: false,
    // The root tsconfig maps packages to their sources, which would bundle one into another.
    tsconfig: "../../tsconfig.build.json",
  });
}
