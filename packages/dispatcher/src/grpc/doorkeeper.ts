import { EvenkeelError } from "@evenkeel/core";
import { tokenOf, toStatus } from "@evenkeel/protocol";
import { workerService } from "@evenkeel/protocol/worker";
import { type Metadata, ServerInterceptingCall, type ServerInterceptor } from "@grpc/grpc-js";
import type { SubmitGate } from "../service/submit-gate.js";
import type { ListenSettings } from "./listen-options.js";

/** Turns a call away on its headers, before any of its messages is read into memory. */
export function doorkeeper(
  { authenticate, isOpenToAll }: ListenSettings,
  gate: SubmitGate,
): ServerInterceptor {
  function admit(path: string, metadata: Metadata): void {
    // Probes carry no token.
    if (path.startsWith("/grpc.health.v1.Health/")) return;
    if (isOpenToAll && metadata.get("origin").length > 0) {
      throw new EvenkeelError("forbidden", "A dispatcher without tokens takes no calls from web pages.");
    }
    const { role } = authenticate(tokenOf(metadata));
    if (path.startsWith("/grpc.reflection.")) return;
    const needed = path === workerService.work.path ? "worker" : "client";
    if (role !== needed && role !== "admin") {
      const message = `This call needs a token with the role ${needed} or admin, but this one's is ${role}.`;
      throw new EvenkeelError("forbidden", message);
    }
    if (path.endsWith("/Submit")) gate.check();
  }

  return ({ path }, call) =>
    new ServerInterceptingCall(call, {
      start: (next) =>
        next({
          onReceiveMetadata(metadata, pass) {
            try {
              admit(path, metadata);
            } catch (error) {
              return call.sendStatus(toStatus(error));
            }
            pass(metadata);
          },
        }),
    });
}
