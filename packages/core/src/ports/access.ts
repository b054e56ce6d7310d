export const roles = ["admin", "client", "worker"] as const;
export type Role = (typeof roles)[number];

/** What a caller may do. `tenants` binds a client to those tenants alone. */
export interface Grant {
  role: Role;
  tenants?: readonly string[];
}

export interface TokenGrant extends Grant {
  token: string;
}

/** PEM text. With `ca`, a server asks each gRPC client for a certificate that it signed. */
export interface TlsOptions {
  cert?: string | Buffer;
  key?: string | Buffer;
  ca?: string | Buffer;
}
