import type { JobState } from "@evenkeel/core";
import { Badge, type Tone } from "../parts/values.js";

export const stateTones: Record<JobState, Tone> = {
  scheduled: "plain",
  ready: "plain",
  blocked: "warn",
  running: "busy",
  succeeded: "good",
  failed: "bad",
  cancelled: "plain",
};

export const stateLabel = (state: string) => state.charAt(0).toUpperCase() + state.slice(1);

export function StateBadge({ state }: { state: JobState }) {
  return <Badge tone={stateTones[state]}>{stateLabel(state)}</Badge>;
}
