/** Some jobs of one tenant that were submitted together, and that no round has seen yet. */
export interface Arrival {
  /** It rises with each submit of the tenant. */
  id: number;
  tenant: string;
  size: number;
}

/** Of new jobs, and again of jobs that come due. It bounds how long one round keeps the next from starting. */
export const jobsPerRound = 500;

/**
 * The arrivals that one round takes: every tenant's first, then every tenant's second, and so on. Small ones go
 * first, since they cost the others little. Half the room is given out by lot, so that large ones are not starved.
 */
export function chooseArrivals<Each extends Arrival>(
  arrivals: readonly Each[],
  random: () => number,
  most = jobsPerRound,
): Each[] {
  const counts = new Map<string, number>();
  const turns = arrivals
    .toSorted((a, b) => a.id - b.id)
    .map((arrival) => {
      const pass = counts.get(arrival.tenant) ?? 0;
      counts.set(arrival.tenant, pass + 1);
      return { arrival, pass, lot: random() };
    });
  const chosen: Each[] = [];
  let room = most;
  const fill = (keepFree: number) => {
    while (room > keepFree) {
      const arrival = turns.pop()?.arrival;
      if (!arrival) return;
      chosen.push(arrival);
      room -= arrival.size;
    }
  };
  turns.sort((a, b) => b.pass - a.pass || b.arrival.size - a.arrival.size || b.lot - a.lot);
  fill(most / 2);
  turns.sort((a, b) => b.pass - a.pass || b.lot - a.lot);
  fill(0);
  return chosen;
}
