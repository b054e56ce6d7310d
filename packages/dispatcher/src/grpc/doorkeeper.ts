import { EvenkeelError, limits } from "@evenkeel/core";
import { tokenOf, toStatus } from "@evenkeel/protocol";
import { workerService } from "@evenkeel/protocol/worker";
import { type Metadata, ServerInterceptingCall, type ServerInterceptor } from "@grpc/grpc-js";
import type { Followers } from "../replicas/followers.js";
import { roundsMethod } from "../replicas/wire.js";
import type { SubmitGate } from "../service/submit-gate.js";
import type { ListenSettings } from "./listen-options.js";

/** Turns a call away on its headers, before any of its messages is read into memory. */
export function doorkeeper(
  settings: ListenSettings,
  gate: SubmitGate,
  followers: Followers,
): ServerInterceptor {
  const openStreams = new Map<string, number>();

  /** Returns the function that gives the place back. */
  function takePlace(path: string): () => void {
    const count = (change: number) => openStreams.set(path, (openStreams.get(path) ?? 0) + change);
    if ((openStreams.get(path) ?? 0) >= limits.streams) {
      const message = `This dispatcher already has ${limits.streams} streams of ${path}. Add a replica.`;
      throw new EvenkeelError("unavailable", message);
    }
    count(1);
    return () => count(-1);
  }

  return ({ path, responseStream }, call) => {
    let leave: (() => void) | undefined;
    return new ServerInterceptingCall(call, {
      start: (next) =>
        next({
          onReceiveMetadata(metadata, pass) {
            try {
              if (path === roundsMethod.path) followers.checkSecret(tokenOf(metadata));
              else checkAccess(settings, path, metadata);
              if (path.endsWith("/Submit")) gate.check();
              if (responseStream) leave = takePlace(path);
            } catch (error) {
              return call.sendStatus(toStatus(error));
            }
            pass(metadata);
          },
          // Called once, however the call ends.
          onCancel: () => leave?.(),
        }),
    });
  };
}

/** Which service a role may use. `restrictService` then decides each of the client service's calls. */
function checkAccess({ authenticate, isOpenToAll }: ListenSettings, path: string, metadata: Metadata): void {
  // Probes carry no token.
  if (path.startsWith("/grpc.health.v1.Health/")) return;
  if (isOpenToAll && metadata.get("origin").length > 0) {
    throw new EvenkeelError("forbidden", "A dispatcher without tokens takes no calls from web pages.");
  }
  const { role } = authenticate(tokenOf(metadata));
  if (path.startsWith("/grpc.reflection.")) return;
  const needed = path === workerService.work.path ? "worker" : "client";
  if (role !== needed && role !== "admin") {
    const message = `A ${role} token may not make this call. Use a token with the role "${needed}".`;
    throw new EvenkeelError("forbidden", message);
  }
}
