/** Acknowledged messages on named queues, delivered at least once. */
export interface Transport {
  publish(queue: string, body: unknown, options?: PublishOptions): Promise<void>;
  /** Returning from the handler acknowledges the message, and throwing requeues it. */
  consume(queue: string, handler: MessageHandler, options?: ConsumeOptions): MessageConsumer;
  close(): Promise<void>;
}

export interface PublishOptions {
  /** From 0 (default, first) to 9. */
  priority?: number;
  headers?: Record<string, unknown>;
}

export interface ConsumeOptions {
  /** Default: 1. */
  concurrency?: number;
}

export type MessageHandler = (message: Message) => unknown;

export interface Message {
  body: unknown;
  headers: Record<string, unknown>;
  redelivered: boolean;
  /** Counts from 1. */
  deliveries: number;
  /** Aborts when the message is no longer this handler's. */
  signal: AbortSignal;
}

export interface MessageConsumer {
  stop(): Promise<void>;
}
