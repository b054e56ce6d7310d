// The part of the internal entry that the dashboard uses. It runs in a browser, so nothing here may import from Node.js.

export { escapeInvisible, hasInvisibleEdge, showName } from "./checks/visible-text.js";
export { describeError, isFrame, reasonsOf, traceLines } from "./jobs/error-reasons.js";
