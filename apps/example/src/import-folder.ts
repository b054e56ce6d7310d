// A job with steps: it imports each file of a folder as a child, builds an index, and waits for approval.
import { readdir, readFile } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { handle } from "@evenkeel/worker";
import { buildIndex, importFile, importFolder } from "./jobs.js";

const filesPerPart = 500;

export default [
  // This runs from the top after every wait. Only what is inside a step, a spawn or a call is skipped.
  handle(importFolder, async (job) => {
    const folder = resolve(job.input.folder);
    const files = await job.step("list", () => listFiles(folder));
    for (let first = 0; first < files.length; first += filesPerPart) {
      const part = files.slice(first, first + filesPerPart);
      const children = () => part.map((file) => ({ job: importFile, input: { folder, file } }));
      await job.spawn("files", children, { part: first });
    }
    const { succeeded, failed } = await job.join("files");

    const keywords: [keyword: string, file: string][] = [];
    for await (const { output } of job.results<{ file: string; keyword: string | null }>("files")) {
      if (output?.keyword) keywords.push([output.keyword, output.file]);
    }
    const index = await job.call("index", buildIndex, { keywords });

    const review = await job.waitFor<{ approved?: boolean } | null>("review", { timeout: "3d" });
    if (!review) return job.discard("Nobody reviewed the import within three days.");
    if (review.payload?.approved !== true) return job.discard("The import was not approved.");
    return { imported: succeeded, failed, index };
  }),

  handle(importFile, async (job) => {
    const { folder, file } = job.input;
    const text = await readFile(join(folder, file), "utf8");
    if (text.includes("\0")) return job.discard("The file is not text.");
    return { file, keyword: commonestWord(text) };
  }),

  handle(buildIndex, (job) => {
    const index = new Map<string, string[]>();
    for (const [keyword, file] of job.input.keywords)
      index.set(keyword, [...(index.get(keyword) ?? []), file]);
    return Object.fromEntries([...index].sort(([a], [b]) => a.localeCompare(b)));
  }),
];

async function listFiles(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => relative(folder, join(parentPath, name))).sort();
}

function commonestWord(text: string): string | null {
  const counts = new Map<string, number>();
  for (const [word] of text.toLowerCase().matchAll(/\p{L}{6,40}/gu))
    counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? null;
}
