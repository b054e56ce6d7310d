import { dirname, join, relative } from "node:path";
import { silentLogger } from "@evenkeel/core/kit";
import { expect, onTestFinished, test, vi } from "vitest";
import { tempProject } from "../fixtures/command.js";
import { prepareLoader, tsconfigFor } from "./typescript.js";

const aliased = { compilerOptions: { paths: { "@/*": ["./src/*"] } } };

test.each([
  [
    "its own, and not the root's",
    { "tsconfig.json": aliased, "app/tsconfig.json": aliased },
    "app/tsconfig.json",
  ],
  [
    "the root's, when only that has aliases",
    { "tsconfig.json": aliased, "app/tsconfig.json": {} },
    "tsconfig.json",
  ],
  [
    "the root's, when its own cannot be read",
    { "tsconfig.json": aliased, "app/tsconfig.json": { extends: "gone" } },
    "tsconfig.json",
  ],
  [
    "the referenced one that includes it",
    {
      "app/tsconfig.json": {
        files: [],
        references: [{ path: "./tsconfig.test.json" }, { path: "./tsconfig.app.json" }],
      },
      "app/tsconfig.test.json": { include: ["tests"] },
      "app/tsconfig.app.json": { ...aliased, include: ["src"] },
    },
    "app/tsconfig.app.json",
  ],
])("from a monorepo's root, a module's tsconfig is %s", (_, files, expected) => {
  const root = tempProject({ ...files, "app/src/h.ts": "" });
  const cwd = vi.spyOn(process, "cwd").mockReturnValue(root);
  onTestFinished(() => cwd.mockRestore());
  expect(relative(root, tsconfigFor(join(root, "app/src/h.ts"), "").path)).toBe(expected);
});

test("emitDecoratorMetadata gets a warning, even when it is inherited", () => {
  const files = {
    "base.json": { compilerOptions: { emitDecoratorMetadata: true } },
    "tsconfig.json": { extends: "./base.json" },
  };
  const module = join(tempProject({ ...files, "h.ts": "" }), "h.ts");
  vi.stubEnv("TSX_TSCONFIG_PATH", "");
  onTestFinished(() => vi.unstubAllEnvs());
  const warn = vi.fn();
  prepareLoader(module, { ...silentLogger, warn });
  expect(warn).toHaveBeenCalledWith(
    { tsconfig: join(dirname(module), "tsconfig.json") },
    expect.stringContaining("emitDecoratorMetadata"),
  );
});
