import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig, type TestUserConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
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

/** A file that takes minutes would run on alone if it started last. */
class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification) => /contract-pglite|fault-run|dashboard/.test(moduleId);
    return (await super.sort(files)).sort((a, b) => Number(isSlow(b)) - Number(isSlow(a)));
  }
}

/** These need no outside program, but take too long to run after every change. */
function longSuite(): TestUserConfig {
  // These judge shares and quotas in real time, which they cannot do while other files take the cores.
  const alone = [
    "tests/{quotas,fairness}/*.long.test.ts",
    "tests/workers/queue-weights.long.test.ts",
    "apps/server/src/demo/demo.long.test.ts",
  ];
  const groups = [
    { name: "together", include: filesEndingIn(".long.test.ts"), exclude: ["**/node_modules/**", ...alone] },
    { name: "alone", include: alone, maxWorkers: 1 },
  ];
  const patience = { testTimeout: 300_000, hookTimeout: 300_000, maxWorkers: 3 };
  const projects = groups.map((group, groupOrder) => ({
    resolve,
    test: { ...common, ...patience, ...group, sequence: { groupOrder } },
  }));
  return { globalSetup, projects, sequence: { sequencer: SlowestFirst } };
}

/** Chosen with `--mode`. */
const suites: Record<string, TestUserConfig> = {
  test: quickSuite(),
  // These need outside programs: Kombu, PgBouncer, Chromium and others.
  peers: {
    globalSetup,
    include: filesEndingIn(".peer.test.ts"),
    hookTimeout: 300_000,
    maxWorkers: 2,
    sequence: { sequencer: SlowestFirst },
  },
  long: longSuite(),
  // These need a build, and the npm registry.
  packaging: { include: ["tests/packaging/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 },
};

export default defineConfig(({ mode }) => ({ resolve, test: { ...common, ...suites[mode] } }));
