/** Something that too much concurrency can overload. */
export interface LoadSignal {
  readonly name: string;
  /**
   * Called four times a second, with the most tasks that ran at once since the last call. Answer at once,
   * about that interval only: `true` for overload, or the load as a fraction of its limit, where more than 1
   * is overload. A fraction lets the governor stop short of the limit instead of finding it by trial.
   */
  sample(concurrency: number): boolean | number;
  /** Called as the governor starts and stops. */
  start?(): void;
  stop?(): void;
}
