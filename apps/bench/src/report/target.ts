/** A trial's median figure, or NaN when the trial did not run. */
export type Figure = (trial: string, figure?: string) => number;

export interface Target {
  label: string;
  value(of: Figure): number;
  goal: { atLeast: number } | { atMost: number };
}
