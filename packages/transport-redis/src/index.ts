export { createRedisSink, type RedisSinkOptions } from "./events/sink.js";
export { createRedisWakeups, type RedisWakeups, type RedisWakeupsOptions } from "./events/wakeups.js";
export type { RedisConsumer } from "./messages/consumer.js";
export type { RestoreResult } from "./messages/sweep.js";
export {
  createRedisTransport,
  type RedisTransport,
  type RedisTransportOptions,
} from "./messages/transport.js";
