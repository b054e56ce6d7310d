import { showName } from "@evenkeel/core/internal";
import { ask } from "./confirm.js";
import { report } from "./toast.js";

interface PauseButtonProps {
  name: string;
  paused: boolean;
  setPaused(paused: boolean): Promise<unknown>;
}

export function PauseButton({ name, paused, setPaused }: PauseButtonProps) {
  const shown = showName(name);
  const resume = () => report(setPaused(false), `Resumed ${shown}.`);
  const pause = () =>
    ask({
      title: `Pause ${shown}?`,
      terms: { text: "Running jobs finish and submits are accepted, but no job starts.", button: "Pause" },
      act: () => setPaused(true).then(() => `Paused ${shown}.`),
    });
  const verb = paused ? "Resume" : "Pause";
  return (
    <button type="button" aria-label={`${verb} ${shown}`} onClick={paused ? resume : pause}>
      {verb}
    </button>
  );
}
