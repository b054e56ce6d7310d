import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { expect, test } from "vitest";

const struck = [
  'defineJob<{ d: Date }>("a");',
  'defineJob<{ rows: { total?: bigint }[] }>("a", { queue: "q" });',
  'defineJob<Record<string, Set<string> | null>>("a");',
  'defineJob<{ file: Uint8Array }>("a");',
  'defineJob("a", { input: z.object({ d: z.date() }), lock: (input) => input.d.toISOString() });',
];
const plain = [
  'defineJob("a");',
  'defineJob<{ id: string & { brand: symbol }; kind: "a" | "b"; n?: number; any: any; rest: unknown[] }>("a");',
  'defineJob<void>("a");',
  'defineJob<{ d: Date | string }>("a");',
  'type Json = string | number | null | Json[] | { [key: string]: Json }; defineJob<Json>("a");',
  'interface Tree { children: Tree[] } defineJob<Tree>("a");',
  'export const generic = <T>() => defineJob<T>("a");',
  'defineJob("a", { input: z.object({ d: z.coerce.date() }), lock: (input) => input.d.toISOString() });',
];

test("an editor strikes through a definition whose input is not JSON, and it still compiles", () => {
  const file = join(fileURLToPath(new URL(".", import.meta.url)), "typed-by-a-user.ts");
  const lines = [
    'import { z } from "zod"; import { defineJob } from "./define-job.js";',
    ...struck,
    ...plain,
  ];
  const readFile = (path) => (path === file ? lines.join("\n") : ts.sys.readFile(path));
  const editor = ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => true,
    readFile,
    getCompilationSettings: () => ({
      strict: true,
      module: ts.ModuleKind.NodeNext,
      target: ts.ScriptTarget.ES2023,
      types: [],
    }),
    getScriptFileNames: () => [file],
    getScriptVersion: () => "1",
    getScriptSnapshot: (path) => ts.ScriptSnapshot.fromString(readFile(path) ?? ""),
    getDefaultLibFileName: ts.getDefaultLibFilePath,
  });
  expect(editor.getSemanticDiagnostics(file).map(({ messageText }) => messageText)).toEqual([]);
  const marks = editor.getSuggestionDiagnostics(file).filter(({ reportsDeprecated }) => reportsDeprecated);
  expect(marks.map((mark) => lines[mark.file.getLineAndCharacterOfPosition(mark.start).line])).toEqual(
    struck,
  );
}, 120_000);
