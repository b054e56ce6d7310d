import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const root = new URL(".", import.meta.url);
const { paths } = JSON.parse(readFileSync(new URL("tsconfig.json", root), "utf8")).compilerOptions;

export default defineConfig({
  resolve: {
    // Tests run on the sources, through the same map as the type checker.
    alias: Object.entries<[string]>(paths).map(([name, [file]]) => ({
      find: new RegExp(`^${name}$`),
      replacement: fileURLToPath(new URL(file, root)),
    })),
  },
  test: {
    include: ["{packages,apps,tools,tests}/**/*.test.ts"],
    exclude: ["**/node_modules/**", "**/*.peer.test.ts"],
    globalSetup: ["tools/test-support/global-setup.ts"],
    setupFiles: ["tools/test-support/file-setup.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
