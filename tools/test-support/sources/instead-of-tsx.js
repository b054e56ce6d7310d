// For `node --import`. A worker that runs on the sources gives its children tsx, unless a flag already has that
// word in it, so this file's name keeps a second loader out of them.
import { register } from "node:module";

register("./hooks.js", import.meta.url);
