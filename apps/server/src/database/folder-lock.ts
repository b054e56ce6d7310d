import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, realpathSync, rmSync, symlinkSync, unlinkSync } from "node:fs";
import { connect, createServer, type Server } from "node:net";
import { join } from "node:path";
import { EvenkeelError } from "@evenkeel/core";

/**
 * Locks a folder for as long as this process lives. The lock is a listening socket, which the kernel closes
 * however the process ends: a pid file would outlive kill -9, and pids repeat in containers.
 */
export async function lockFolder(folder: string): Promise<{ release(): void }> {
  const path = realpathSync(folder);
  const release = await (process.platform === "win32" ? lockByPipe(path) : lockBySocket(path));
  if (release) return { release };
  throw new EvenkeelError(
    "conflict",
    `The data folder ${path} is in use by another evenkeel process. Stop that one, or pass another --data-dir.`,
  );
}

// Each contender listens under a name of its own before it looks for others, so two can never both win.
async function lockBySocket(folder: string): Promise<(() => void) | undefined> {
  const id = randomBytes(6).toString("hex");
  const own = `lock-${id}.sock`;
  // A socket's path may have about 100 bytes, so a deep folder is reached through a link.
  const link = Buffer.byteLength(folder) > 70 ? `/tmp/evenkeel-${id}` : undefined;
  if (link) symlinkSync(folder, link);
  try {
    const server = await listen(join(link ?? folder, own));
    const release = () => {
      server.close();
      rmSync(join(folder, own), { force: true });
    };
    for (const other of readdirSync(folder).filter((name) => /^lock-\w+\.sock$/.test(name) && name !== own)) {
      if (await isHeld(join(link ?? folder, other))) {
        release();
        return undefined;
      }
      rmSync(join(folder, other), { force: true });
    }
    return release;
  } finally {
    if (link) unlinkSync(link);
  }
}

async function lockByPipe(folder: string): Promise<(() => void) | undefined> {
  const name = createHash("sha256").update(folder.toLowerCase()).digest("hex");
  const server = await listen(`\\\\.\\pipe\\evenkeel-${name}`).catch(() => undefined);
  return server && (() => server.close());
}

async function listen(path: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).listen(path);
  await once(server, "listening");
  return server.unref();
}

async function isHeld(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    return !["ECONNREFUSED", "ENOENT"].includes((error as NodeJS.ErrnoException).code ?? "");
  } finally {
    socket.destroy();
  }
}
