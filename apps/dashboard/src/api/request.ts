import { remembered, watched } from "../shell/watched.js";

/** A port's type as JSON carries it. */
export type Json<T> = T extends Date
  ? string
  : T extends string
    ? T
    : T extends object
      ? { [Key in keyof T]: Json<T[Key]> }
      : T;

export const token = remembered("sessionStorage", "evenkeel.token");
export const needsToken = watched(false);
/** Rises after each change that this page makes, so that what it shows is read again at once. */
export const changes = watched(0);

const readTimeoutMs = 30_000;

export function read<T>(path: string, signal: AbortSignal): Promise<Json<T>> {
  return request(path, { signal: AbortSignal.any([signal, AbortSignal.timeout(readTimeoutMs)]) });
}

export async function change<T>(method: string, path: string, body?: object): Promise<Json<T>> {
  try {
    return await request(path, { method, body: JSON.stringify(body) });
  } finally {
    // One that failed may have been stored all the same.
    changes.set(changes.get() + 1);
  }
}

/** A tag for paths, which keeps each name inside its segment. */
export function path(parts: TemplateStringsArray, ...names: string[]): string {
  return String.raw(parts, ...names.map(encodeURIComponent));
}

export async function request<T>(path: string, init: RequestInit): Promise<Json<T>> {
  // A browser resolves these even when they are escaped, so the request would reach another resource.
  if (/\/\.{0,2}(\/|$)/.test(path)) {
    throw new Error('A browser cannot address an empty name, "." or "..". Use the command line.');
  }
  const headers = new Headers();
  if (token.get()) headers.set("authorization", `Bearer ${token.get()}`);
  if (init.body) headers.set("content-type", "application/json");
  const response = await fetch(`v1/${path}`, { ...init, headers, cache: "no-store" }).catch(() => {
    throw new Error("The server did not answer.");
  });
  if (response.status === 401) needsToken.set(true);
  if (response.status === 204) return undefined as Json<T>;
  const body = await response.json().catch(() => undefined);
  if (response.ok && body) return body;
  throw new Error(body?.detail ?? `The server's answer, with status ${response.status}, was not Evenkeel's.`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
