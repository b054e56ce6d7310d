import { once } from "node:events";
import type { Socket } from "node:net";
import { connect } from "node:tls";
import { CallCredentials, ChannelCredentials, type experimental } from "@grpc/grpc-js";

export interface OwnCertificate {
  cert: Buffer;
  key: Buffer;
}

/**
 * Credentials for one connection to the leader. Its certificate names the service and seldom the replica's own
 * address, so it is checked against the fingerprint in the database, and not by its name or its authority.
 */
export class PinnedCredentials extends ChannelCredentials {
  constructor(
    /** Null for a leader without TLS. */
    private readonly fingerprint: string | null,
    /** Shown to a leader that asks for a client's certificate. */
    private readonly own: OwnCertificate | undefined,
    /** Ends the connection. Closing a channel would leave one open that a frozen leader never answers. */
    private readonly signal: AbortSignal,
  ) {
    super();
  }

  override _isSecure(): boolean {
    return this.fingerprint !== null;
  }

  override _equals(other: ChannelCredentials): boolean {
    return other === this;
  }

  override _createSecureConnector(): experimental.SecureConnector {
    return {
      connect: (socket) => this.#secure(socket),
      waitForReady: async () => {},
      getCallCredentials: () => CallCredentials.createEmpty(),
      destroy() {},
    };
  }

  async #secure(plain: Socket): ReturnType<experimental.SecureConnector["connect"]> {
    const { fingerprint, own, signal } = this;
    signal.throwIfAborted();
    signal.addEventListener("abort", () => plain.destroy());
    if (fingerprint === null) return { socket: plain, secure: false };
    const { cert, key } = own ?? {};
    const socket = connect({ socket: plain, cert, key, ALPNProtocols: ["h2"], rejectUnauthorized: false });
    socket.on("error", () => plain.destroy());
    await once(socket, "secureConnect", { signal });
    if (socket.getPeerCertificate().fingerprint256 !== fingerprint) {
      throw new Error("its certificate is not the one that the leader has put in the database");
    }
    return { socket, secure: true };
  }
}
