import type { ViewName } from "./access.js";
import { watched } from "./watched.js";

export type Params = Record<string, string | undefined>;

/** All that a view shows follows from the address, so every view is a deep link. An empty view is the first one. */
export const route = watched(parse(location.hash));
addEventListener("hashchange", () => route.set(parse(location.hash)));

function parse(hash: string): { view: string; params: Params } {
  const [, view = "", query] = /^#?\/?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

export function link(view: ViewName, params: Params = {}): string {
  return `#/${view}${queryOf(params)}`;
}

export function go(view: ViewName, params: Params = {}): void {
  location.hash = link(view, params);
}

/** Leaves out what is empty. */
export function queryOf(params: Params): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) if (value) query.set(name, value);
  return query.size > 0 ? `?${query}` : "";
}
