// Code that Evenkeel's own packages share. It is not for use: any release may change or remove what is here.

export { describeError, isFrame, reasonsOf, traceLines } from "./jobs/error-reasons.js";
