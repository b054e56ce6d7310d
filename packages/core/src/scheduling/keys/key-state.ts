import type { ClaimRecord, KeyUse, Line } from "../ledger/key-records.js";
import type { Ledger } from "../ledger/ledger.js";
import type { Claim, Permit, Share } from "../ledger/records.js";

export function blankUse(): KeyUse {
  return {
    terms: null,
    override: null,
    paused: false,
    throttledUntilMs: 0,
    window: [],
    periods: [],
    blocked: 0,
    highestLimit: 0,
    ready: 0,
    readyUnits: 0,
    clock: 0,
    weight: 0,
    reached: 0,
    offer: null,
    kept: null,
    isScarce: false,
    opensAtMs: null,
    isOwedPass: false,
  };
}

export function useOf(permit: Permit): KeyUse {
  permit.use ??= blankUse();
  return permit.use;
}

export function claimsOf(permit: Permit): Map<string, Claim> {
  permit.claims ??= new Map();
  return permit.claims;
}

/** The ledger's version stands, if it has one. A claim that a store has looked for and not found is blank. */
export function claimOf(permit: Permit, tenant: string, stored?: Partial<ClaimRecord> | null): Claim {
  const claims = claimsOf(permit);
  let claim = claims.get(tenant);
  if (!claim) {
    claim = {
      tag: 0,
      provisional: 0,
      weight: 0,
      seq: 0,
      isNew: false,
      lines: {},
      ready: {},
      window: [],
      ...stored,
      permit,
      tenant,
    };
    claims.set(tenant, claim);
  }
  return claim;
}

export function touchClaim({ dirty }: Ledger, claim: Claim): void {
  dirty.claims.add(claim);
  dirty.permits.add(claim.permit);
}

export function laneName({ size, queue }: Pick<Share["lane"], "size" | "queue">): string {
  return `${size} ${queue}`;
}

export function isOpen({ ready }: ClaimRecord, line: Line): boolean {
  return !line.restsOn && !ready[line.lane]?.isFull;
}

/** The claim's tag, if its settled part is to be no lower than `floor`. */
export function liftedTo({ tag, provisional }: ClaimRecord, floor: number): number {
  return Math.max(tag, floor + provisional);
}

/** The tag that the claim's next blocked job would start at. The lowest is woken first. */
export function turnOf(claim: Claim): number {
  if (claim.weight === 0) return liftedTo(claim, useOf(claim.permit).clock);
  let cost = 0;
  for (const lane in claim.ready) if (!claim.ready[lane]?.isFull) cost += claim.ready[lane]?.cost ?? 0;
  return claim.tag + cost / claim.weight;
}
