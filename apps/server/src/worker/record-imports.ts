// Preloaded under --watch into the worker and its children. It appends each file that they load to the list that its
// URL names. Recording at run time finds what no analysis of the source would: aliases, require and computed imports.
import { appendFileSync } from "node:fs";
import Module, { type LoadHook, register } from "node:module";
import { fileURLToPath } from "node:url";
import { isMainThread } from "node:worker_threads";
import { stampOf } from "./file-stamp.js";

const list = new URL(import.meta.url).searchParams.get("list") ?? "";

/** The stamp is taken before the file is read, so a save at that very moment is still seen as a change. */
function record(path: string): void {
  appendFileSync(list, `${JSON.stringify([path, stampOf(path)])}\n`);
}

export const load: LoadHook = (url, context, nextLoad) => {
  if (url.startsWith("file:")) record(fileURLToPath(url));
  return nextLoad(url, context);
};

// Node.js runs the hook above on a thread of its own, where this file is loaded a second time.
if (isMainThread) {
  register(import.meta.url);
  // That hook does not see what CommonJS requires.
  const prototype = Module.prototype as Module & { load(path: string): void };
  const loadCommonJs = prototype.load;
  prototype.load = function (path) {
    record(path);
    loadCommonJs.call(this, path);
  };
}
