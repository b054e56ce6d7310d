import { describe } from "vitest";
import { bookingCases } from "./governor/bookings.js";
import { fairnessCases } from "./governor/fairness.js";
import { createHarness, type OpenGovernor } from "./governor/harness.js";
import { rateCases } from "./governor/rates.js";
import { reservationCases } from "./governor/reservations.js";

export type { GovernorSettings, GovernorUnderTest, OpenGovernor } from "./governor/harness.js";

/**
 * The tests that any governor must pass. `open` returns one that is not started, with its budget pinned at
 * `concurrency`. They run on vitest's fake timers. Those of an optional member are skipped where it is absent.
 */
export function governorContract(open: OpenGovernor): void {
  describe("the governor contract", () => {
    const harness = createHarness(open);
    bookingCases(harness);
    rateCases(harness);
    fairnessCases(harness);
    reservationCases(harness);
  });
}
