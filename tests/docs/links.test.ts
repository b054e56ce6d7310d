import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { repositoryRoot, temporaryFolder } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { listFiles } from "../../tools/checks/workspace.js";

const pagesIn = (root: string) => listFiles(root, ".").filter((file) => file.endsWith(".md"));
const proseOf = (file: string) => readFileSync(file, "utf8").replace(/^ *```.*?^ *```/gms, "");

function linksIn(file: string) {
  const text = proseOf(file).replace(/`[^`\n]*`/g, "");
  const links = [...text.matchAll(/\]\(([^)\s]+)|^\[[^\]]+\]: +(\S+)|\b(?:src|href)="([^"]+)"/gm)];
  return links.map((match) => match[1] ?? match[2] ?? match[3]).filter((link) => !/^[a-z]+:/.test(link));
}

/** As GitHub makes them: a repeated heading gets a number. */
function anchorsIn(file: string) {
  const slugs = [...proseOf(file).matchAll(/^#+ +(.+)$/gm)].map(([, heading]) =>
    heading
      .trim()
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

function brokenLinks(root: string) {
  return pagesIn(root).flatMap((page) => {
    const file = join(root, page);
    const resolves = (link: string) => {
      const [path, anchor] = link.split("#").map(decodeURIComponent);
      const target = path ? join(dirname(file), path) : file;
      return existsSync(target) && (!anchor || !target.endsWith(".md") || anchorsIn(target).includes(anchor));
    };
    return linksIn(file).flatMap((link) => (resolves(link) ? [] : [`${page}: ${link}`]));
  });
}

test("every relative link and anchor in the Markdown files resolves", () => {
  expect(brokenLinks(repositoryRoot)).toEqual([]);
});

test("no page holds the markers of an unfinished merge", () => {
  const isUnmerged = (page: string) =>
    /^(<{7}|>{7}) /m.test(readFileSync(join(repositoryRoot, page), "utf8"));
  expect(pagesIn(repositoryRoot).filter(isUnmerged)).toEqual([]);
});

test("the README links to every page of the docs", () => {
  const pages = listFiles(repositoryRoot, "docs").filter((file) => file.endsWith(".md"));
  expect(linksIn(join(repositoryRoot, "README.md"))).toEqual(expect.arrayContaining(pages));
});

test("a missing file, image or anchor is reported, and code is left alone", () => {
  const root = temporaryFolder();
  writeFileSync(join(root, "b.md"), "# Why `wait`?\n# Why `wait`?\n```sh\n# comment\n```\n");
  const good = "# Top\n[a](#top) [`b`](b.md#why-wait-1) [c](https://example.com) `[d](code.md)`";
  writeFileSync(join(root, "a.md"), `${good}\n[e](gone.md) ![f](gone.png) [g](b.md#comment) [h](#gone)`);

  expect(brokenLinks(root)).toEqual(
    ["gone.md", "gone.png", "b.md#comment", "#gone"].map((link) => `./a.md: ${link}`),
  );
});
