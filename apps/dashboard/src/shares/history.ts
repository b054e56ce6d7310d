import { type Measurement, measure, type Reading, withReading } from "./measure.js";

export const chartedTenants = 8;
const keptMs = 300_000;

/** What this page has seen of one lane. The server keeps only running totals. */
export class History {
  measurements: Measurement[] = [];
  /** The charted tenants. An index is a colour, which a tenant keeps for as long as it is charted. */
  charted: (string | undefined)[] = Array(chartedTenants).fill(undefined);
  #readings: Reading[] = [];

  add(reading: Reading): Measurement {
    this.#readings = withReading(this.#readings, reading);
    const latest = measure(this.#readings);
    const kept = this.measurements.filter(({ atMs }) => atMs > latest.atMs - keptMs && atMs < latest.atMs);
    this.measurements = [...kept, latest];

    const leaders = ranked(latest)
      .slice(0, chartedTenants)
      .map(({ tenant }) => tenant);
    const newcomers = leaders.filter((tenant) => !this.charted.includes(tenant));
    this.charted = this.charted.map((tenant) =>
      tenant && leaders.includes(tenant) ? tenant : newcomers.shift(),
    );
    return latest;
  }
}

/** By weight, not by share, so that rows do not trade places at every reading. */
export function ranked({ tenants }: Measurement) {
  return [...tenants.values()].sort((a, b) => b.weight - a.weight || a.tenant.localeCompare(b.tenant));
}
