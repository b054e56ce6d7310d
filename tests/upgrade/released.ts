import { createRequire } from "node:module";
import { join } from "node:path";
import { atTestEnd, buildRelease, freePort, temporaryFolder } from "@evenkeel/test-support";
import { type Code, flagsOf, Member } from "../faults/member.js";

export const releaseRoot = await buildRelease();
export const released: Code = { builtIn: releaseRoot };

/**
 * Loads a package as the release's server finds it. This goes past vitest, whose `import` would give the released
 * code today's packages to run on.
 */
export const requireReleased = createRequire(join(releaseRoot, "apps/server/package.json"));

/** Starts an `evenkeel` command, and kills it when the test ends. */
export async function startMember(name: string, command: ConstructorParameters<typeof Member>[1]) {
  const member = new Member(name, command);
  atTestEnd(() => member.end("SIGKILL"));
  await member.revive();
  return member;
}

export async function startReplica(name: string, code: Code, flags: object) {
  const [port, httpPort] = [await freePort(), await freePort()];
  const args = ["serve", ...flagsOf({ ...flags, "grpc-port": port, "http-port": httpPort })];
  const process = await startMember(name, { code, args, readyText: "listening", folder: temporaryFolder() });
  return { process, port, get: (path: string) => fetch(`http://127.0.0.1:${httpPort}${path}`) };
}
