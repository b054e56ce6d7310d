import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

const maxYoungBytes = 32 * 1024 * 1024;

/**
 * V8 sizes its heap by the machine's memory. On a large machine it lets a busy dispatcher, whose live data is a few
 * tens of megabytes, grow to several hundred before it collects. This has it collect sooner, unless `nodeOptions`
 * show that whoever started Node has sized the heap.
 */
export function keepHeapSmall(nodeOptions: readonly string[]): void {
  if (nodeOptions.some((option) => /semi[-_]space|heap[-_]growing/.test(option))) return;
  setFlagsFromString("--heap-growing-percent=50");
  // The young generation's limit is fixed when Node starts, but its rate of growth is read at each step.
  let mayGrow = true;
  new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find((space) => space.space_name === "new_space");
    const isSmall = (young?.space_size ?? 0) < maxYoungBytes;
    if (isSmall !== mayGrow) setFlagsFromString(`--semi-space-growth-factor=${isSmall ? 2 : 1}`);
    mayGrow = isSmall;
  }).observe({ entryTypes: ["gc"] });
}
