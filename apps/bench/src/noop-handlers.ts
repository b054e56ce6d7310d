import { defineJob, handle } from "@evenkeel/worker";

export default [handle(defineJob("noop"), () => {})];
