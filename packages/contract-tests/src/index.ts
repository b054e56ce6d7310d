export { clientContract, type OpenRoute, type RouteUnderTest } from "./client.js";
export { governorContract } from "./governor.js";
export { checkHistory, type History, type Violation } from "./history.js";
export { type OpenStore, type StoreUnderTest, storeContract } from "./store.js";
export { transportContract } from "./transport.js";
