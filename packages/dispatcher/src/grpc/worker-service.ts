import { type DownFrame, EvenkeelError, limits, type UpFrame } from "@evenkeel/core";
import { toStatus } from "@evenkeel/protocol";
import { decodeUpFrame, encodeDownFrame, workerService } from "@evenkeel/protocol/worker";
import type { Server, ServerDuplexStream } from "@grpc/grpc-js";
import type { WorkerPeer } from "../sessions/downlink.js";
import type { Session } from "../sessions/session.js";

type Received = UpFrame | "goodbye" | EvenkeelError;
type Call = ServerDuplexStream<Received, Buffer>;

/** How long a closed stream keeps what its worker has not read. */
const lingerMs = 1_000;
/** Acks wait behind the inputs that were sent before them, so a paced stream queues little more than one large job. */
const inputQueueBytes = 512 * 1024;

export function addWorkerService(server: Server, connect: (peer: WorkerPeer) => Session) {
  const sessions = new Set<Session>();
  const work = { ...workerService.work, requestDeserialize: decode };
  server.addService(
    { work },
    {
      work(call: Call) {
        const session = serve(call, connect);
        sessions.add(session);
        call.on("close", () => sessions.delete(session));
      },
    },
  );
  return {
    endStreams(reason: EvenkeelError): void {
      for (const session of sessions) session.end(reason);
    },
  };
}

/** A failure is returned: gRPC would answer a throw with a status that does not say what was wrong. */
function decode(bytes: Buffer): Received {
  try {
    return decodeUpFrame(bytes);
  } catch (error) {
    if (error instanceof EvenkeelError) return error;
    throw error;
  }
}

function serve(call: Call, connect: (peer: WorkerPeer) => Session): Session {
  const peer = new GrpcPeer(call, () => session.drained());
  const session = connect(peer);
  const broke = () => {
    session.close(new EvenkeelError("unavailable", "The worker's stream broke."));
    peer.close();
  };
  call.on("data", (received: Received) => {
    if (received === "goodbye") {
      session.close();
      peer.close();
    } else if (received instanceof EvenkeelError) {
      session.refuse(received);
    } else {
      session.send(received);
    }
  });
  // After a refusal the session closes the peer itself, with the reason.
  call.on("end", () => session.isOpen && broke());
  call.on("close", broke);
  return session;
}

class GrpcPeer implements WorkerPeer {
  readonly flow = this;
  #frames = 0;
  #unsentBytes = 0;
  #isPaused = false;
  #isClosed = false;

  constructor(
    private readonly call: Call,
    private readonly onDrained: () => void,
  ) {}

  get isCongested(): boolean {
    return this.#unsentBytes > 2 * limits.frameBytes;
  }

  get inputRoom(): number {
    return inputQueueBytes - this.#unsentBytes;
  }

  setPaused(paused: boolean): void {
    this.#isPaused = paused;
    this.#regulate();
  }

  send({ messages }: DownFrame): void {
    if (this.#isClosed) return;
    for (const bytes of encodeDownFrame({ number: this.#frames + 1, messages })) {
      // A write that waits costs more than its bytes, and a stream of small Acks must count too.
      const cost = bytes.length + 256;
      this.#frames += 1;
      this.#unsentBytes += cost;
      this.call.write(bytes, () => {
        const [wasCongested, wasFull] = [this.isCongested, this.inputRoom <= 0];
        this.#unsentBytes -= cost;
        const hasEased = (wasCongested && !this.isCongested) || (wasFull && this.inputRoom > 0);
        if (!hasEased) return;
        this.#regulate();
        this.onDrained();
      });
    }
    this.#regulate();
  }

  close(error?: EvenkeelError): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    const { call } = this;
    if (call.destroyed) return;
    if (error) call.emit("error", toStatus(error));
    else call.end();
    // The status waits behind unsent frames, for ever if the worker has stopped reading.
    const timer = setTimeout(() => call.destroy(), lingerMs).unref();
    call.once("close", () => clearTimeout(timer));
  }

  /** A worker that does not read is not read from: its frames would only earn more replies. It then falls silent. */
  #regulate(): void {
    if (this.#isPaused || this.isCongested) this.call.pause();
    else if (this.call.isPaused()) this.call.resume();
  }
}
