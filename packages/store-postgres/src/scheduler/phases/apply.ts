import type { Verdict } from "@evenkeel/core";
import { applyResume } from "@evenkeel/core/internal";
import { applyReport } from "@evenkeel/core/scheduling";
import type { MergedRequest } from "../merged-request.js";
import type { Loaded } from "./load.js";

/** Applies what the workers have said, and gives a verdict on each report. */
export function applyReports(
  { workspace: { ledger }, leased, hasWorker }: Loaded,
  request: MergedRequest,
): Verdict[] {
  const verdicts = request.reports.map((report) => applyReport(ledger, report, request.leaseMs, hasWorker));
  for (const resume of request.resumes) applyResume(ledger, resume, leased);
  return verdicts;
}
