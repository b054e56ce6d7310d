import type { JobStatus } from "@evenkeel/core";
import { showName } from "@evenkeel/core/internal";
import type { Action } from "../actions/action.js";
import { change, path } from "../api/request.js";
import { type Job, reasonText } from "./job-state.js";

const send = ({ id }: Job, verb: string) => change<JobStatus>("POST", path`jobs/${id}/${verb}`);

/** Retry or cancel, whichever the job's state allows. */
export function mainAction(job: Job): Action | null {
  if (job.state === "succeeded") return null;
  return job.finishedAt ? retry(job) : cancel(job);
}

function retry(job: Job): Action {
  return {
    label: "Retry",
    needs: "client",
    async run() {
      const after = await send(job, "retry");
      if (after.state === "cancelled")
        return { tone: "warn", text: `The job is cancelled, and will not run. ${reasonText(after)}` };
      if (after.state === "failed") return { tone: "warn", text: "The job ran again, and failed again." };
      if (after.state === "succeeded") return "The job ran again, and succeeded.";
      const isHeld = after.state !== "running" && after.reason?.code !== "waiting_turn";
      return isHeld ? `The job waits to run again. ${reasonText(after)}` : "The job will run again.";
    },
  };
}

function cancel(job: Job): Action {
  const text = `It belongs to ${showName(job.tenant)}. If it is running, it is asked to stop. You can retry it later.`;
  return {
    label: "Cancel",
    needs: "client",
    question: {
      title: `Cancel this ${showName(job.name)} job?`,
      terms: { text, button: "Cancel job" },
      isHarmful: true,
    },
    async run() {
      const { state } = await send(job, "cancel");
      if (state === "cancelled") return "The job is cancelled.";
      if (state === "running")
        return { tone: "busy", text: "The job has been asked to stop. It may still succeed." };
      return { tone: "warn", text: `The job was not cancelled: it had already ${state}.` };
    },
  };
}

export function runNow(job: Job): Action | null {
  if (job.state !== "scheduled" || job.reason?.code.startsWith("waiting_for")) return null;
  return {
    label: "Run now",
    needs: "client",
    async run() {
      const after = await send(job, "run-now");
      return after.state === "scheduled"
        ? { tone: "warn", text: `The job still waits. ${reasonText(after)}` }
        : "The job's delay is over.";
    },
  };
}
