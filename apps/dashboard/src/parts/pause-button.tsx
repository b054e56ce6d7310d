import { ask } from "./confirm.js";
import { report } from "./toast.js";

interface PauseButtonProps {
  name: string;
  paused: boolean;
  setPaused(paused: boolean): Promise<unknown>;
}

export function PauseButton({ name, paused, setPaused }: PauseButtonProps) {
  const resume = () => report(setPaused(false), `Resumed ${name}.`);
  const pause = () =>
    ask({
      title: `Pause ${name}?`,
      terms: { text: "Running jobs finish and submits are accepted, but no job starts.", button: "Pause" },
      act: () => setPaused(true).then(() => `Paused ${name}.`),
    });
  const verb = paused ? "Resume" : "Pause";
  return (
    <button type="button" aria-label={`${verb} ${name}`} onClick={paused ? resume : pause}>
      {verb}
    </button>
  );
}
