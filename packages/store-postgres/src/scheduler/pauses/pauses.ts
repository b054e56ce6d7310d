import type { TypePause } from "@evenkeel/core/internal";
import type { Ledger } from "@evenkeel/core/scheduling";
import { statement } from "../../database/database.js";
import type { Workspace } from "../workspace.js";
import { releaseBatch } from "./release.js";
import { sweepBatch, sweepStart } from "./sweep.js";

const write = statement(`
  insert into evenkeel.type_pauses (name, paused, sweep) values ($1, $2, $3)
  on conflict (name) do update set paused = excluded.paused, sweep = excluded.sweep
`);
const remove = statement("delete from evenkeel.type_pauses where name = $1");

const typesPerRound = 4;

/** It changes only the type's row, however many jobs there are. Rounds move the jobs, in `advancePauses`. */
export function setTypePaused(workspace: Workspace, name: string, paused: boolean): void {
  if (paused === (workspace.ledger.typePauses.get(name)?.paused ?? false)) return;
  keep(workspace, { name, paused, sweep: paused ? sweepStart : null });
  for (const { shares } of workspace.ledger.accounts.values())
    for (const share of shares) share.pausedThrough = undefined;
}

/** The pauses and resumes that still have jobs to move. Pauses come first, as their jobs are in the way of others. */
export function unfinishedPauses({ typePauses }: Ledger): TypePause[] {
  return [...typePauses.values()]
    .filter(({ paused, sweep }) => !paused || sweep !== null)
    .sort((a, b) => Number(b.paused) - Number(a.paused) || (a.name < b.name ? -1 : 1));
}

/** Moves one batch of jobs for each of the first few of them. */
export async function advancePauses(workspace: Workspace): Promise<void> {
  const { tx, ledger } = workspace;
  for (const { name, sweep } of unfinishedPauses(ledger).slice(0, typesPerRound)) {
    if (sweep !== null)
      keep(workspace, { name, paused: true, sweep: await sweepBatch(workspace, name, sweep) });
    else if (!(await releaseBatch(workspace, name)).more) {
      ledger.typePauses.delete(name);
      tx.send(remove, [name]);
    }
  }
}

function keep({ tx, ledger }: Workspace, pause: TypePause): void {
  ledger.typePauses.set(pause.name, pause);
  tx.send(write, [pause.name, pause.paused, pause.sweep]);
}
