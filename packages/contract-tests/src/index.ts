export { clientContract, type OpenRoute, type RouteUnderTest } from "./client.js";
export { governorContract } from "./governor.js";
export { type OpenStore, type StoreUnderTest, storeContract } from "./store.js";
export { transportContract } from "./transport.js";
