export { channelCredentials, channelOptions, maxMessageBytes } from "./channel/settings.js";
export { fromStatus, toStatus } from "./channel/status.js";
export { parseTarget, type Target } from "./channel/target.js";
export { tokenMetadata, tokenOf } from "./channel/token.js";
export { fileDescriptors } from "./generated/descriptors.js";
