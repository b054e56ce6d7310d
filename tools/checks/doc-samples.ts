import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { repositoryRoot } from "../test-support/servers/repository.js";
import { listFiles, readWorkspace } from "./workspace.js";

interface Sample {
  page: string;
  /** The line of the page on which the code starts. */
  line: number;
  code: string;
  /** From a first line such as `// jobs.ts`. Other samples of the page import it as `./jobs.js`. */
  name: string | undefined;
}

export function checkDocs(root: string): string[] {
  const others = ["docs", "packages", "apps"].flatMap((folder) => listFiles(root, folder));
  // The recipes use libraries from outside the workspace, so their own test compiles them.
  const pages = [...readdirSync(root), ...others].filter((file) =>
    /(?<!CHANGELOG|docs\/recipes)\.md$/.test(file),
  );
  return checkSamples(
    Object.fromEntries(pages.map((page) => [page, readFileSync(join(root, page), "utf8")])),
  );
}

/** Compiles each `ts` block of the pages, given by path, as a module of its own against the sources. */
export function checkSamples(pages: Record<string, string>): string[] {
  const samples = new Map(
    Object.entries(pages)
      .flatMap(([page, text]) => findSamples(page, text))
      .map((sample) => [join(repositoryRoot, `${sample.page}.${sample.line}.mts`), sample]),
  );
  const program = createProgram(samples);
  return [...samples].flatMap(([path, { page, line }]) => {
    const file = program.getSourceFile(path) as ts.SourceFile;
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
      (problem) => {
        const offset = file.getLineAndCharacterOfPosition(problem.start ?? 0).line;
        return `${page}:${line + offset}: ${ts.flattenDiagnosticMessageText(problem.messageText, "\n")}`;
      },
    );
  });
}

function findSamples(page: string, text: string): Sample[] {
  const blocks = text.matchAll(/^[ \t]*```(?:ts|typescript)(?: [^\n]*)?\r?\n(.*?)^[ \t]*```/gms);
  return [...blocks].map(({ 1: code = "", index }) => ({
    page,
    line: text.slice(0, index).split("\n").length + 1,
    code,
    name: code.match(/^\s*\/\/ (?:[\w-]+\/)*([\w-]+)\.ts\b/)?.[1],
  }));
}

function createProgram(samples: Map<string, Sample>): ts.Program {
  const { config } = ts.readConfigFile(join(repositoryRoot, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, repositoryRoot);
  const host = ts.createCompilerHost(options);
  host.getCurrentDirectory = () => repositoryRoot;
  host.readFile = (path) => samples.get(path)?.code ?? ts.sys.readFile(path);
  const cache = ts.createModuleResolutionCache(repositoryRoot, (name) => name, options);
  // A sample may use any library that a package of the workspace has.
  const neighbours = readWorkspace(repositoryRoot).map(({ folder }) =>
    join(repositoryRoot, folder, "sample.mts"),
  );

  host.resolveModuleNameLiterals = (literals, from, _reference, _options, file) =>
    literals.map((literal) => {
      const sample = samples.get(from);
      const name = literal.text.match(/^\.\/([\w-]+)\.[jt]s$/)?.[1];
      const sibling =
        name && [...samples].find(([, other]) => other.page === sample?.page && other.name === name);
      if (sibling) return { resolvedModule: { resolvedFileName: sibling[0], extension: ts.Extension.Mts } };
      const specifier = sample ? literal.text.replace(/^evenkeel\//, "@evenkeel/") : literal.text;
      const mode = ts.getModeForUsageLocation(file, literal, options);
      const tries = (sample ? [from, ...neighbours] : [from]).map((origin) =>
        ts.resolveModuleName(specifier, origin, options, host, cache, undefined, mode),
      );
      return tries.find((result) => result.resolvedModule) ?? { resolvedModule: undefined };
    });
  return ts.createProgram([...samples.keys()], options, host);
}
