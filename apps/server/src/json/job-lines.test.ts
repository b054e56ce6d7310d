import { limits } from "@evenkeel/core";
import { expect, test } from "vitest";
import { inBatches, readJobLines } from "./job-lines.js";

const first = '{"name":"a","input":"é"}';
const second = '{"name":"b","tenant":"own"}';
const read = (content) => readJobLines(Buffer.from(content), "jobs.jsonl", { tenant: "acme" });

test.each([
  ["a clean file", `${first}\n${second}\n`],
  ["a BOM, CRLF, blank lines and no last newline", `\uFEFF${first}\r\n \r\n\r\n${second}`],
  ["CR alone", `${first}\r${second}\r`],
  ["UTF-16", Buffer.from(`\uFEFF${first}\r\n${second}\r\n`, "utf16le")],
])("%s gives the same jobs, with defaults for what a line leaves out", (_name, content) => {
  expect(read(content).map(({ job }) => job)).toEqual([
    { name: "a", tenant: "acme", input: "é" },
    { name: "b", tenant: "own" },
  ]);
});

test.each([
  ['{"name":"a"', "is not valid JSON"],
  ['{"name":"a","size":"xl"}', "size must be one of"],
  ['{"name":"a","priorty":1}', 'Did you mean "priority"?'],
  ['{"name":"a","input":9007199254740993}', "input is a number"],
  ['{"name":"a","input":{"url":"http://a/#b","ratio":NaN}}', "JSON has no NaN or Infinity"],
  ["// it's the second batch", "JSON has no comments"],
  ['{"name":"a"} # again', "JSON has no comments"],
  ["{'name': 'a'}", "single quotes"],
  ["{“name”: “a”}", "curly quotes"],
  ['{name: "a"}', "A key has no double quotes"],
  ['{"name":"a","input":None}', "Write null"],
  ['{"name":"a"},', "a comma with nothing after it"],
  ['{"name":"a"}{"name":"b"}', "One object follows another"],
  ['{"name":\u00a0"a"}', "no-break space"],
  ["```json", "Markdown code fence"],
  ["{", "goes on over several lines"],
  ["[", "Put one job on each line"],
])("the bad line %s is reported by its number", (line, cause) => {
  expect(() => read(`${first}\n\n${line}\n`)).toThrow("jobs.jsonl, line 3: ");
  expect(() => read(line)).toThrow(cause);
});

test("batches keep within the limits of jobs and of bytes", () => {
  const sizes = (count, inputBytes) =>
    inBatches(Array(count).fill({ inputBytes })).map(({ length }) => length);
  expect(sizes(limits.batchJobs + 1, 0)).toEqual([limits.batchJobs, 1]);
  expect(sizes(70, limits.inputBytes)).toEqual([32, 32, 6]);
});
