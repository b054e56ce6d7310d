import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig, type TestUserConfig } from "vitest/config";

const root = new URL(".", import.meta.url);
const { paths } = JSON.parse(readFileSync(new URL("tsconfig.json", root), "utf8")).compilerOptions;

const folders = "{packages,apps,tools,tests}";
const globalSetup = ["tools/test-support/global-setup.ts"];

/** Chosen with `--mode`. */
const suites: Record<string, TestUserConfig> = {
  test: {
    globalSetup,
    include: [`${folders}/**/*.test.ts`],
    exclude: ["**/node_modules/**", "**/*.{peer,long}.test.ts", "tests/packaging/**"],
    typecheck: {
      enabled: true,
      include: [`${folders}/**/*.test-d.ts`],
      tsconfig: "tsconfig.type-tests.json",
    },
  },
  // These need outside programs: Kombu, PgBouncer, Chromium and others.
  peers: { globalSetup, include: [`${folders}/**/*.peer.test.ts`], hookTimeout: 300_000 },
  // These need no outside program, but take too long to run after every change.
  long: {
    globalSetup,
    include: [`${folders}/**/*.long.test.ts`],
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
  // These need a build, and the npm registry.
  packaging: { include: ["tests/packaging/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 },
};

export default defineConfig(({ mode }) => ({
  resolve: {
    // Tests run on the sources, through the same map as the type checker.
    alias: Object.entries<[string]>(paths).map(([name, [file]]) => ({
      find: new RegExp(`^${name}$`),
      replacement: fileURLToPath(new URL(file, root)),
    })),
  },
  test: {
    setupFiles: ["tools/test-support/file-setup.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Tests mostly wait, so two cores run two. More than six would use up the shared server's connections.
    maxWorkers: Math.min(Math.max(2, availableParallelism() - 1), 6),
    ...suites[mode],
  },
}));
