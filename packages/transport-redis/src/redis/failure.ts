import { EvenkeelError } from "@evenkeel/core";
import { messageOf } from "@evenkeel/core/kit";

/** The server did not switch to the URL's database. The message is its reply. */
export class NotSelected extends Error {
  readonly database: number | undefined;

  constructor(database: number | undefined, reply: string) {
    super(reply);
    this.database = database;
  }
}

// A script that is denied a command fails with a plain ERR, whose words depend on the server's version.
const denied = /^(NOPERM|ERR ACL failure|ERR The user executing the script)/;

/** Tells a refusal, which lasts until somebody changes a setting, from an outage, which is `unavailable`. */
export function failureOf(host: string, error: unknown): EvenkeelError {
  const cause = messageOf(error);
  const refusal = (code: EvenkeelError["code"], what: string) =>
    new EvenkeelError(code, `Redis at ${host} ${what}`, { field: "url" });
  if (/^(WRONGPASS|NOAUTH)/.test(cause)) {
    return refusal("unauthenticated", "refused the login. Check the user and password in url.");
  }
  if (denied.test(cause)) {
    return refusal("forbidden", `denied the user in url. Add what it lacks with ACL SETUSER: ${cause}`);
  }
  // A server that is full answers the first command with an ERR too, whichever it is.
  if (error instanceof NotSelected && /^ERR (?!max number of clients)/.test(cause)) {
    const advice = "Name one that it has in url, and keep applications apart with a prefix";
    return refusal("invalid_config", `has no database ${error.database}. ${advice}: ${cause}`);
  }
  return new EvenkeelError("unavailable", `Redis at ${host} failed: ${cause}`);
}
