import { EvenkeelError } from "@evenkeel/core";
import { toStatus } from "@evenkeel/protocol";
import type { Server, ServerDuplexStream } from "@grpc/grpc-js";
import type { FollowerPeer, Followers } from "../replicas/followers.js";
import { type FollowerMessage, partJoiner, roundsMethod, toParts } from "../replicas/wire.js";

type Call = ServerDuplexStream<Buffer, Buffer>;

/** Serves the stream on which other replicas send their rounds. */
export function addLeaderService(server: Server, followers: Followers): void {
  server.addService({ rounds: roundsMethod }, { rounds: (call: Call) => serve(call, followers) });
}

function serve(call: Call, followers: Followers): void {
  const peer: FollowerPeer = {
    get isOpen() {
      return !call.cancelled && call.writable;
    },
    send(message) {
      if (peer.isOpen) for (const part of toParts(message)) call.write(part);
    },
    close(error) {
      if (!peer.isOpen) return;
      if (error) call.emit("error", toStatus(error));
      else call.end();
    },
  };
  const follower = followers.accept(peer);
  const join = partJoiner<FollowerMessage>();
  call.on("data", (part: Buffer) => {
    if (!peer.isOpen) return;
    try {
      // The follower's pings wait behind a large request, so each part of one is answered as a ping is.
      follower.receive(join(part) ?? { type: "ping" });
    } catch {
      peer.close(new EvenkeelError("invalid_input", "A follower's message cannot be read."));
    }
  });
  // gRPC reports a broken connection as the end of the requests too, and a follower never ends them otherwise.
  call.on("end", () => peer.close());
  call.on("close", follower.closed);
}
