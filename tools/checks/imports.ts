import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import ts from "typescript";
import { findCircles } from "./circles.js";
import { listFiles, readWorkspace, runtimeDependencies, type WorkspacePackage } from "./workspace.js";

/** The table of docs/architecture.md. An app may import any package. */
const mayImport: Record<string, readonly string[] | "any"> = {
  core: [],
  protocol: ["core"],
  "store-postgres": ["core"],
  "transport-redis": ["core"],
  governor: ["core"],
  dispatcher: ["core", "protocol"],
  client: ["core", "protocol"],
  worker: ["core", "protocol", "governor"],
  "contract-tests": ["core"],
  testing: "any",
};

/** Each driver has one home, which client and worker may not import. So neither can reach a driver. */
const driverHomes: Record<string, string> = { pg: "store-postgres", ioredis: "transport-redis" };

/** The worker starts this as a process of its own, so its signals are no application's. */
const ownProcess = "packages/worker/src/isolation/child-entry.ts";

const scope = "@evenkeel/";
const isTestCode = (file: string) => /\.test(-d)?\.tsx?$|\/fixtures\//.test(file);

/** Lists every breach of the import rules, in manifests and in sources. Tests are exempt. */
export function checkImports(root: string): string[] {
  return readWorkspace(root).flatMap((owner) => {
    const { folder, manifest } = owner;
    if (isLibrary(owner) && !mayImport[posix.basename(folder)]) {
      return [`${folder}: has no rule in tools/checks/imports.ts`];
    }
    const declared = runtimeDependencies(manifest).flatMap((name) => {
      const problem = judgeDependency(owner, name);
      return problem ? [`${folder}/package.json: ${problem}`] : [];
    });
    const sources = listFiles(root, `${folder}/src`).filter(
      (f) => /\.[cm]?[jt]sx?$/.test(f) && !isTestCode(f),
    );
    return [
      ...declared,
      ...sources.flatMap((file) => checkSource(root, owner, file)),
      ...findCircles(root, sources),
    ];
  });
}

const isLibrary = ({ folder }: WorkspacePackage) => folder.startsWith("packages/");

function judgeDependency(owner: WorkspacePackage, name: string): string | undefined {
  if (!isLibrary(owner)) return;
  const self = posix.basename(owner.folder);
  const allowed = mayImport[self];
  if (allowed === "any") return;
  const home = driverHomes[name];
  if (home && home !== self) return `only ${home} may use ${name}`;
  const isOurs = name.startsWith(scope);
  if (isOurs ? !allowed?.includes(name.slice(scope.length)) : self === "core")
    return `${self} may not use ${name}`;
}

function judgeImport(owner: WorkspacePackage, file: string, specifier: string): string | undefined {
  if (specifier.startsWith(".")) {
    const target = posix.join(posix.dirname(file), specifier);
    return target.startsWith(`${owner.folder}/`) ? undefined : `${specifier} is outside its package`;
  }
  if (isBuiltin(specifier)) return;
  const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
  // The root's development tools resolve from everywhere here, and from nowhere once published.
  const isMissing = !owner.manifest.private && !runtimeDependencies(owner.manifest).includes(name);
  return judgeDependency(owner, name) ?? (isMissing ? `${name} is not among its dependencies` : undefined);
}

function checkSource(root: string, owner: WorkspacePackage, file: string): string[] {
  const source = ts.createSourceFile(
    file,
    readFileSync(join(root, file), "utf8"),
    ts.ScriptTarget.Latest,
    true,
  );
  const problems: string[] = [];
  const report = (position: number, problem: string | undefined) => {
    if (problem)
      problems.push(`${file}:${source.getLineAndCharacterOfPosition(position).line + 1}: ${problem}`);
  };
  for (const { fileName, pos } of ts.preProcessFile(source.text, true, true).importedFiles) {
    report(pos, judgeImport(owner, file, fileName));
  }
  const visit = (node: ts.Node) => {
    if (readsEnvironment(node)) report(node.getStart(), "only apps read the environment");
    if (file !== ownProcess && handlesSignal(node)) report(node.getStart(), "only apps handle signals");
    node.forEachChild(visit);
  };
  if (isLibrary(owner)) visit(source);
  return problems;
}

function readsEnvironment(node: ts.Node): boolean {
  if (ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)) {
    return /^(globalThis\.)?process(\??\.env|\["env"\])$/.test(node.getText());
  }
  if (ts.isVariableDeclaration(node)) return /^\{.*\benv\b.*\} = process$/s.test(node.getText());
  return ts.isImportDeclaration(node) && /\benv\b.*"(node:)?process"/s.test(node.getText());
}

function handlesSignal(node: ts.Node): boolean {
  if (!ts.isCallExpression(node)) return false;
  if (!/^process\.(on|once|addListener|prepend(Once)?Listener)$/.test(node.expression.getText()))
    return false;
  const [event] = node.arguments;
  // A name that is computed could be a signal's.
  return !event || !ts.isStringLiteralLike(event) || event.text.startsWith("SIG");
}
