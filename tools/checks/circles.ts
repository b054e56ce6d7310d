import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import ts from "typescript";

/** Lists the import circles among one package's files. Imports of types count: a reader has to follow them too. */
export function findCircles(root: string, files: readonly string[]): string[] {
  const byStem = new Map(files.map((file) => [stemOf(file), file]));
  const importsOf = (file: string) =>
    ts
      .preProcessFile(readFileSync(join(root, file), "utf8"), true, true)
      .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
      .flatMap(({ fileName }) => byStem.get(stemOf(posix.join(posix.dirname(file), fileName))) ?? []);
  const circles: string[] = [];
  const done = new Set<string>();
  const visit = (file: string, path: readonly string[]) => {
    if (done.has(file)) return;
    if (path.includes(file)) {
      const circle = [...path.slice(path.indexOf(file)), file].map((each) =>
        posix.relative(posix.dirname(file), each),
      );
      circles.push(`${file}: imports itself: ${circle.join(" → ")}`);
      return;
    }
    for (const next of new Set(importsOf(file))) visit(next, [...path, file]);
    done.add(file);
  };
  for (const file of files) visit(file, []);
  return circles;
}

const stemOf = (file: string) => file.replace(/\.[cm]?[jt]sx?$/, "");
