import { route } from "./route.js";

// The browser would restore a position before the view has its data, when the page is still too short for it.
history.scrollRestoration = "manual";

const positions = new Map<number, number>();
let entry = entryId();
let last = route.get();
let stopRestoring = () => {};

/** A number for this entry of the tab's history, which it keeps over Back and Forward. */
function entryId(): number {
  if (history.state?.entry === undefined) history.replaceState({ entry: Math.random() }, "");
  return history.state.entry;
}

route.watch((next) => {
  positions.set(entry, scrollY);
  entry = entryId();
  stopRestoring();
  const isSameList =
    next.view === last.view && ["id", "after"].every((name) => next.params[name] === last.params[name]);
  last = next;
  // A new filter or range keeps the reader's place, and a new page starts at its top.
  restore(positions.get(entry) ?? (isSameList ? scrollY : 0));
});

/** Holds a position while the view's parts arrive, until the reader moves. */
function restore(top: number): void {
  const growth = new ResizeObserver(() => scrollTo(0, top));
  const listening = new AbortController();
  stopRestoring = () => {
    growth.disconnect();
    listening.abort();
  };
  growth.observe(document.body);
  // While the page is too short, its end is as near as it can get.
  const moved = () =>
    Math.abs(scrollY - Math.min(top, document.documentElement.scrollHeight - innerHeight)) > 1;
  addEventListener("scroll", () => moved() && stopRestoring(), { signal: listening.signal });
  for (const type of ["wheel", "touchmove", "pointerdown", "keydown"])
    addEventListener(type, stopRestoring, { signal: listening.signal, passive: true });
  scrollTo(0, top);
}
