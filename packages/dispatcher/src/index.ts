export { createDispatcher, type Dispatcher, type DispatcherStats } from "./dispatcher.js";
export type { ListenAddress, ListenOptions } from "./grpc/listen-options.js";
export type { DispatcherOptions, Retention } from "./settings.js";
