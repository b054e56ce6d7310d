/** Decides a worker's Ready credits. */
export interface Slots {
  /** How many jobs it may run at once, at present. */
  readonly size: number;
  /** How many more jobs it could take now, credits or not. */
  readonly spare: number;
  /** The credits to add, or to withdraw, in the frame that is about to go. No more than `room` stay out. */
  adjust(room: number): number;
  /** Spends a credit on an Assign. False means that there is no slot for it after all. */
  take(): boolean;
  /** Gives back what `take` gave. */
  free(): void;
  /** The dispatcher has acknowledged a withdrawal, so no Assign can come for those credits. */
  withdrawn(): void;
  /** The stream is gone, and its credits with it. */
  reset(): void;
  close(): void;
}
