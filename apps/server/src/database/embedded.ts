import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { EvenkeelError, type Logger } from "@evenkeel/core";
import { messageOf, startLoop } from "@evenkeel/core/kit";
import { lockFolder } from "./folder-lock.js";

/** PGlite in a locked folder, or with no folder in memory. */
export async function openEmbedded(
  folder: string | undefined,
  logger: Logger,
): Promise<{ pglite: PGlite; close(): Promise<void> }> {
  if (folder === undefined) {
    const pglite = await PGlite.create();
    return { pglite, close: () => pglite.close() };
  }
  let lock: { release(): void } | undefined;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    lock = await lockFolder(folder);
    const pglite = await openOrCreate(folder, logger);
    const upkeep = startLoop(() => tidy(pglite), { name: "embedded upkeep", intervalMs: 60_000, logger });
    return {
      pglite,
      close: () =>
        upkeep
          .stop()
          .then(() => pglite.close())
          .finally(lock?.release),
    };
  } catch (error) {
    lock?.release();
    if (error instanceof EvenkeelError) throw error;
    const message = `Cannot open the embedded database in ${folder}: ${messageOf(error)}`;
    throw new EvenkeelError("unavailable", message, { cause: error });
  }
}

/** PGlite has no background processes. Without this, dead rows and the write-ahead log would grow for ever. */
async function tidy(pglite: PGlite): Promise<"idle"> {
  await pglite.exec("vacuum");
  await pglite.exec("checkpoint");
  return "idle";
}

async function openOrCreate(folder: string, logger: Logger): Promise<PGlite> {
  const data = join(folder, "pgdata");
  // A first start that was killed leaves half a database, which holds no job and would never open.
  const unfinished = join(folder, "creating");
  if (existsSync(unfinished)) rmSync(data, { recursive: true, force: true });
  if (!existsSync(data)) {
    logger.info({ folder }, "creating the embedded database, which takes several seconds this once");
    writeFileSync(unfinished, "");
  }
  const pglite = await PGlite.create({ dataDir: data });
  rmSync(unfinished, { force: true });
  return pglite;
}
