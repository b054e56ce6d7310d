import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig, type TestUserConfig } from "vitest/config";
import { filesThatNeedIsolation } from "./tools/test-support/isolation.js";
import { quickWasmFlag } from "./tools/test-support/servers/spawn-ts.js";

const root = new URL(".", import.meta.url);
const { paths } = JSON.parse(readFileSync(new URL("tsconfig.json", root), "utf8")).compilerOptions;

const folders = ["packages", "apps", "tools", "tests"];
const filesEndingIn = (ending: string) => [`{${folders}}/**/*${ending}`];
const globalSetup = ["tools/test-support/global-setup.ts"];

// Tests run on the sources, through the same map as the type checker.
const resolve = {
  alias: Object.entries<[string]>(paths).map(([name, [file]]) => ({
    find: new RegExp(`^${name}$`),
    replacement: fileURLToPath(new URL(file, root)),
  })),
};

const common = {
  setupFiles: ["tools/test-support/file-setup.ts"],
  execArgv: [quickWasmFlag],
  testTimeout: 60_000,
  hookTimeout: 60_000,
  // Tests often wait, so each core runs two. More than six would use up the shared server's connections.
  maxWorkers: Math.min(2 * availableParallelism(), 6),
};

/** Loading the modules takes longer than most files' tests, so files share a process unless they would harm it. */
function quickSuite(): TestUserConfig {
  const isolated = filesThatNeedIsolation(fileURLToPath(root), folders);
  const exclude = ["**/node_modules/**", "**/*.{peer,long}.test.ts", "tests/packaging/**"];
  const projects = [
    {
      name: "shared",
      isolate: false,
      include: filesEndingIn(".test.ts"),
      exclude: [...exclude, ...isolated],
      typecheck: {
        enabled: true,
        include: filesEndingIn(".test-d.ts"),
        tsconfig: "tsconfig.type-tests.json",
      },
    },
    { name: "isolated", include: isolated, exclude },
  ];
  return { globalSetup, projects: projects.map((test) => ({ resolve, test: { ...common, ...test } })) };
}

/** Chosen with `--mode`. */
const suites: Record<string, TestUserConfig> = {
  test: quickSuite(),
  // These need outside programs: Kombu, PgBouncer, Chromium and others.
  peers: { globalSetup, include: filesEndingIn(".peer.test.ts"), hookTimeout: 300_000, maxWorkers: 2 },
  // These need no outside program, but take too long to run after every change.
  long: {
    globalSetup,
    include: filesEndingIn(".long.test.ts"),
    testTimeout: 300_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
  },
  // These need a build, and the npm registry.
  packaging: { include: ["tests/packaging/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 },
};

export default defineConfig(({ mode }) => ({ resolve, test: { ...common, ...suites[mode] } }));
