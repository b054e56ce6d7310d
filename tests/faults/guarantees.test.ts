import { readFileSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot } from "@evenkeel/test-support";
import { expect, it } from "vitest";

const read = (path: string) => readFileSync(join(repositoryRoot, path), "utf8");
const page = read("docs/guarantees.md");

const testsIn = (text: string) =>
  [...text.matchAll(/^\| (.+?) +\| \[.+\]\(\.\.\/(.+\.ts)\) +\|$/gm)].map(([, name, file]) => ({
    name,
    file,
  }));

it.each([1, 2, 3, 4, 5, 6, 7, 8])("the page on guarantees names tests of G%i", (number) => {
  const section = page.split(/^## /m).find((text) => text.startsWith(`G${number}:`));
  const tests = testsIn(section);
  expect(tests.length).toBeGreaterThan(0);
  for (const { name } of tests) expect(name.split(":")[0]).toContain(`G${number}`);
});

it("every test that the page on guarantees names is in the file that it links to", () => {
  expect(testsIn(page).filter(({ name, file }) => !read(file).includes(`"${name}"`))).toEqual([]);
});
