/** What there may be news of: jobs to dispatch, cancel requests, or events. */
export const wakeTopics = ["work", "cancel", "events"] as const;
export type WakeTopic = (typeof wakeTopics)[number];

/** Hints between processes. They may be merged or lost: polling alone finishes everything. */
export interface Wakeups {
  /** Never throws and never waits. This instance's own subscribers hear it at once. */
  publish(topic: WakeTopic): void;
  /** Returns the function that unsubscribes. */
  subscribe(topic: WakeTopic, listener: () => void): () => void;
}
