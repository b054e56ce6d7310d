import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { listFiles } from "./workspace.js";

/** Type-checks the sources. The dashboard runs in a browser, so it has settings of its own. */
export function checkTypes(root: string): string[] {
  return [".", "apps/dashboard"]
    .filter((project) => existsSync(join(root, project, "tsconfig.json")))
    .flatMap((project) => failures(root, `tsc --noEmit -p ${project}`, root));
}

/** Lints the .proto files, and generates their code again in a copy, which must come out the same. */
export function checkProto(root: string): string[] {
  const original = join(root, "packages/protocol");
  mkdirSync(join(root, ".cache"), { recursive: true });
  // As deep as the original, so that paths to the root still hold.
  const copy = mkdtempSync(join(root, ".cache/protocol-"));
  try {
    cpSync(original, copy, {
      recursive: true,
      filter: (path) => !/[\\/](node_modules|dist|generated)$/.test(path),
    });
    symlinkSync(join(original, "node_modules"), join(copy, "node_modules"));
    const { generate } = JSON.parse(readFileSync(join(copy, "package.json"), "utf8")).scripts;
    const failed = failures(root, `buf lint && ${generate}`, copy);
    if (failed.length > 0) return failed;
    const read = (file: string) => (existsSync(file) ? readFileSync(file, "utf8") : undefined);
    return [...new Set([original, copy].flatMap((folder) => listFiles(folder, "src")))]
      .filter((file) => read(join(original, file)) !== read(join(copy, file)))
      .map((file) => `packages/protocol/${file}: out of date. Run pnpm --dir packages/protocol generate`);
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

function failures(root: string, command: string, cwd: string): string[] {
  const PATH = [join(cwd, "node_modules/.bin"), join(root, "node_modules/.bin"), process.env.PATH].join(
    delimiter,
  );
  const result = spawnSync(command, { cwd, shell: true, encoding: "utf8", env: { ...process.env, PATH } });
  return result.status === 0 ? [] : [`${command} failed:\n${result.stdout}${result.stderr}`];
}
