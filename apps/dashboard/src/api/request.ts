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
/** Rises after each change that this page makes, and after an outage, so that all is read again at once. */
export const changes = watched(0);
export const readAgain = () => changes.set(changes.get() + 1);

/** Every failure of a request. `code` is the API's, or "no_answer". */
export class RequestError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }
}

export function asRequestError(error: unknown): RequestError {
  if (error instanceof RequestError) return error;
  return new RequestError("internal", error instanceof Error ? error.message : String(error));
}

/** A tag for paths, which keeps each name inside its segment. */
export function path(parts: TemplateStringsArray, ...names: string[]): string {
  return String.raw(parts, ...names.map(encodeURIComponent));
}

interface Sending {
  method?: string;
  /** Text is sent as it is. */
  body?: object | string;
  signal?: AbortSignal;
  timeoutMs?: number;
}

export function request<T>(path: string, sending: Sending = {}): Promise<Json<T>> {
  return send(path, sending, (response) => (response.status === 204 ? Promise.resolve() : response.json()));
}

export async function change<T>(method: string, path: string, sending: Sending = {}): Promise<Json<T>> {
  try {
    return await request(path, { ...sending, method });
  } catch (error) {
    if (asRequestError(error).code !== "no_answer") throw error;
    throw new RequestError(
      "no_answer",
      "The server did not answer. The change may have been made all the same.",
    );
  } finally {
    readAgain();
  }
}

/** Saves an answer as a file. A plain link could not send the token. */
export async function download(path: string, fileName: string): Promise<void> {
  const file = await send(path, { timeoutMs: 600_000 }, (response) => response.blob());
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function send<T>(
  path: string,
  { method, body, signal, timeoutMs = 15_000 }: Sending,
  decode: (response: Response) => Promise<T>,
): Promise<T> {
  // A browser resolves these even when they are escaped, so the request would reach another resource.
  if (/\/\.{0,2}(\/|\?|$)/.test(path)) {
    const message = 'A browser cannot address an empty name, "." or "..". Use the command line.';
    throw new RequestError("invalid_input", message);
  }
  const sentToken = token.get();
  const headers = new Headers();
  if (sentToken) headers.set("authorization", `Bearer ${sentToken}`);
  if (body) headers.set("content-type", "application/json");
  const noAnswer = (): never => {
    throw new RequestError("no_answer", "The server did not answer.");
  };
  const response = await fetch(`v1/${path}`, {
    method,
    headers,
    body: typeof body === "string" ? body : JSON.stringify(body),
    cache: "no-store",
    signal: AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]),
  }).catch(noAnswer);
  const foreign = () =>
    new RequestError(
      "unavailable",
      `The server's answer, with status ${response.status}, was not Evenkeel's.`,
    );
  if (response.ok) {
    return decode(response).catch((error) =>
      error instanceof SyntaxError ? Promise.reject(foreign()) : noAnswer(),
    );
  }
  // A late refusal of an earlier token says nothing of the present one.
  if (response.status === 401 && sentToken === token.get()) needsToken.set(true);
  const problem = await response.json().catch(() => undefined);
  throw problem?.detail ? new RequestError(problem.code, problem.detail, problem.field) : foreign();
}
