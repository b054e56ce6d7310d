import { checkName, invalid } from "@evenkeel/core/kit";

/** Kombu keeps one list for each of these steps, and rounds a priority down to one. */
const prioritySteps = [0, 3, 6, 9];
const separator = "\x06\x16";

export type Keys = ReturnType<typeof keysUnder>;

/** The queues' lists are Kombu's. The keys under `_evenkeel.` are ours alone. */
export function keysUnder(prefix: string) {
  const own = `${prefix}_evenkeel.`;
  const list = (queue: string, priority: number) =>
    priority < 3 ? prefix + queue : `${prefix}${queue}${separator}${priority - (priority % 3)}`;
  return {
    list,
    /** Most urgent first. Messages enter on the left and leave on the right. */
    lists: (queue: string) => prioritySteps.map((step) => list(queue, step)),
    deadList: (queue: string) => `${prefix}${queue}.dead`,
    /** A hash from a delivery's tag to its list's key, a NUL, and its envelope. */
    unacked: `${own}unacked`,
    /** The same tags, by the microsecond of their delivery or last renewal. */
    unackedIndex: `${own}unacked_index`,
    restoreMutex: `${own}restore_mutex`,
    kombuUnacked: `${prefix}unacked`,
    sinkMark: (name: string, queue: string) => `${own}sink.${name}${separator}${queue}`,
    // Unlike keys, channels are shared by all the databases of a server.
    wakeChannel: (database: number) => `${own}wake.${database}`,
  };
}

export function checkQueue(value: unknown): string {
  const queue = checkName(value, "queue");
  if (queue.includes(separator) || /^(_evenkeel\.|_kombu\.|unacked(_index|_mutex)?$)/.test(queue)) {
    throw invalid("queue", "a name that neither Kombu nor Evenkeel keeps for its own keys", queue);
  }
  return queue;
}
