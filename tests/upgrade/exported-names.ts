import { join } from "node:path";
import ts from "typescript";
import { readWorkspace } from "../../tools/checks/workspace.js";

/** Deep enough for `createClient().tenants.set(1).cap`. */
const mostSteps = 5;

/**
 * All that a program can name through the published entries of the repository at `root`: each exported value and
 * type, and from there its members, parameters, results and the strings that it may be.
 */
export function exportedNames(root: string): Set<string> {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const entries = readWorkspace(root)
    .flatMap(({ manifest }) =>
      Object.keys(manifest.exports ?? {}).map((path) => manifest.name + path.slice(1)),
    )
    .filter((entry) => entry in options.paths)
    .map((entry) => [entry, join(root, options.paths[entry][0])]);
  const program = ts.createProgram(
    entries.map(([, file]) => file),
    options,
  );
  const checker = program.getTypeChecker();
  const names = new Set<string>();

  const isOurs = ({ declarations = [] }: ts.Symbol) =>
    declarations.some(
      (node) =>
        !node.getSourceFile().fileName.includes("/node_modules/") &&
        !ts.isPrivateIdentifier(node.name ?? node) &&
        !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private),
    );

  function walk(path: string, type: ts.Type, steps: number) {
    names.add(path);
    if (type.isUnion()) for (const choice of type.types) walk(path, choice, steps);
    if (type.isStringLiteral()) names.add(`${path} = "${type.value}"`);
    if (steps === mostSteps || !(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return;
    const inner = checker.isArrayLikeType(type) ? type.getNumberIndexType() : checker.getAwaitedType(type);
    if (inner && inner !== type) return walk(path, inner, steps + 1);
    for (const member of type.getProperties().filter(isOurs)) {
      // The compiler's name for a member under a symbol ends in a serial number.
      walk(`${path}.${member.name.replace(/@\d+$/, "")}`, checker.getTypeOfSymbol(member), steps + 1);
    }
    for (const signature of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
      walk(`${path}()`, signature.getReturnType(), steps + 1);
      for (const [index, parameter] of signature.parameters.entries()) {
        walk(`${path}(${index})`, checker.getTypeOfSymbol(parameter), steps + 1);
      }
    }
  }

  for (const [entry, file] of entries) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(file));
    for (const exported of checker.getExportsOfModule(module)) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      // A class that is exported with `export type` is no property of its module.
      const isValue = checker.getPropertyOfType(checker.getTypeOfSymbol(module), exported.name);
      if (isValue) walk(`${entry}: ${exported.name}`, checker.getTypeOfSymbol(symbol), 0);
      if (symbol.flags & ts.SymbolFlags.Type) {
        walk(`${entry}: type ${exported.name}`, checker.getDeclaredTypeOfSymbol(symbol), 0);
      }
    }
  }
  return names;
}
