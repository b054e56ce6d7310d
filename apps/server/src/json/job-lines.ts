import { EvenkeelError, type JobOptions, limits } from "@evenkeel/core";
import { checkJobRequests, checkOptions, messageOf } from "@evenkeel/core/kit";
import { decodeUtf8, fromUtf16, parseExactJson } from "./exact-json.js";
import { jobKeys, toJobRequest } from "./job-request.js";

export interface JobLine {
  line: number;
  job: JobOptions & { name: string; tenant: string; input?: unknown };
  inputBytes: number;
}

const lineKeys = jobKeys.filter((key) => key !== "trace");

/** Checks every line of a JSON Lines file as the server would. `defaults` fill in what a line leaves out. */
export function readJobLines(bytes: Buffer, file: string, defaults: object = {}): JobLine[] {
  const jobs: JobLine[] = [];
  const utf8 = fromUtf16(bytes) ?? bytes;
  const lineEnd = utf8.includes("\n") ? "\n" : "\r";
  for (let start = 0, line = 1; start < utf8.length; line++) {
    const newline = utf8.indexOf(lineEnd, start);
    const end = newline === -1 ? utf8.length : newline;
    try {
      const text = decodeUtf8(utf8.subarray(start, end), "The line").trim();
      if (text.startsWith("["))
        throw new Error("This is an array. Put one job on each line, as `jq -c '.[]'` does.");
      if (text !== "") {
        const job = { ...defaults, ...checkOptions(parseExactJson(text, "The line"), "the job", lineKeys) };
        const [checked] = checkJobRequests([toJobRequest(job, "the job")]);
        jobs.push({
          line,
          job: job as unknown as JobLine["job"],
          inputBytes: Buffer.byteLength(checked?.input ?? ""),
        });
      }
    } catch (error) {
      throw badLine(file, line, error);
    }
    start = end + 1;
  }
  return jobs;
}

export function badLine(file: string, line: number, error: unknown): EvenkeelError {
  return new EvenkeelError(
    "invalid_input",
    `${file}, line ${line}: ${messageOf(error)} Nothing was submitted.`,
  );
}

/** Splits jobs into batches within the limits, in order. */
export function inBatches(jobs: JobLine[]): JobLine[][] {
  const batches: JobLine[][] = [];
  let bytes = 0;
  for (const job of jobs) {
    const batch = batches.at(-1);
    bytes += job.inputBytes;
    if (batch && batch.length < limits.batchJobs && bytes <= limits.batchBytes) {
      batch.push(job);
    } else {
      batches.push([job]);
      bytes = job.inputBytes;
    }
  }
  return batches;
}
