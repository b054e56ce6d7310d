import type { Resume } from "../../ports/rounds.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Job } from "../ledger/records.js";
import { handBack } from "./attempts.js";

/** Takes back what was leased to a worker's earlier streams and never reached it. `leased` has all its running jobs. */
export function applyResume(ledger: Ledger, resume: Resume, leased: readonly Job[]): void {
  const held = new Set(resume.held.map(({ jobId, attempt }) => `${jobId}/${attempt}`));
  for (const job of leased) {
    const isEarlier = job.lease?.workerId === resume.workerId && job.lease.session < resume.session;
    if (isEarlier && !held.has(`${job.id}/${job.attempt}`)) handBack(ledger, job);
  }
}
