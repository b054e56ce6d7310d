import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { EvenkeelError } from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";
import { lockFolder } from "./folder-lock.js";

/** PGlite in a locked folder, or with no folder in memory. */
export async function openEmbedded(folder?: string): Promise<{ pglite: PGlite; close(): Promise<void> }> {
  if (folder === undefined) {
    const pglite = await PGlite.create();
    return { pglite, close: () => pglite.close() };
  }
  let lock: { release(): void } | undefined;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    lock = await lockFolder(folder);
    const pglite = await openOrCreate(folder);
    return { pglite, close: () => pglite.close().finally(lock?.release) };
  } catch (error) {
    lock?.release();
    if (error instanceof EvenkeelError) throw error;
    const message = `Cannot open the embedded database in ${folder}: ${messageOf(error)}`;
    throw new EvenkeelError("unavailable", message, { cause: error });
  }
}

async function openOrCreate(folder: string): Promise<PGlite> {
  const data = join(folder, "pgdata");
  // A first start that was killed leaves half a database, which holds no job and would never open.
  const unfinished = join(folder, "creating");
  if (existsSync(unfinished)) rmSync(data, { recursive: true, force: true });
  if (!existsSync(data)) writeFileSync(unfinished, "");
  const pglite = await PGlite.create({ dataDir: data });
  rmSync(unfinished, { force: true });
  return pglite;
}
