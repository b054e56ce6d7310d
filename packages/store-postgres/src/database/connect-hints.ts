import { messageOf } from "@evenkeel/core/kit";

// For `psql`, sslmode=require and prefer check no certificate. For `pg` they check it in full, and that check is
// never dropped on the user's behalf. These hints name the setting that works instead.
const hints: [pattern: RegExp, hint: string][] = [
  [
    /SELF_SIGNED|UNABLE_TO_(GET_ISSUER_CERT|VERIFY_LEAF)/,
    "The server's certificate comes from a private authority. Download that authority's certificate, and put " +
      "sslmode=verify-full&sslrootcert=/path/to/ca.pem in the URL. To encrypt without checking who answers, as psql " +
      "does for sslmode=require, use sslmode=no-verify.",
  ],
  [
    /ERR_TLS_CERT_ALTNAME_INVALID/,
    "Connect by a name that the certificate has. To check its authority alone, put " +
      "uselibpqcompat=true&sslmode=verify-ca&sslrootcert=/path/to/ca.pem in the URL.",
  ],
  [
    /does not support SSL/,
    "Unlike psql, sslmode=prefer and allow do not fall back to plain text. For that, put sslmode=disable in the URL.",
  ],
  [
    /pg_hba\.conf.*(no encryption|SSL off)|SSL (connection is )?required|connection is insecure/i,
    "The server may take only TLS, which is off unless you ask for it: put sslmode=verify-full in the URL.",
  ],
  [
    /requires a valid client certificate/,
    "Put sslcert=/path/to/cert.pem&sslkey=/path/to/key.pem in the URL.",
  ],
  [/permission denied for database/, "Run: GRANT CONNECT ON DATABASE <database> TO <role>."],
];

/** What to do about a failure to connect, led by a space, or nothing. */
export function connectHint(error: unknown): string {
  const text = `${Reflect.get(Object(error), "code")} ${messageOf(error)}`;
  const hint = hints.find(([pattern]) => pattern.test(text))?.[1];
  return hint ? ` ${hint}` : "";
}

/** What is wrong with a URL that `psql` takes and `pg` cannot, or nothing. It never quotes the URL. */
export function hostListProblem(url: string): string | undefined {
  const hosts =
    /[?&]host=([^&]*)/.exec(url)?.[1] ?? /^\w+:\/\/(?:[^/?]*@)?([^/?@]*)(?![^/?]*@)/.exec(url)?.[1];
  if (!hosts || /^(\/|%2f)/i.test(hosts) || !/,|%2c/i.test(hosts)) return undefined;
  return "names several hosts, but takes one. Give the address that follows the primary, such as your provider's writer endpoint";
}

/** Why `pg` threw at a URL. */
export function urlProblem(error: unknown): string | undefined {
  const path: unknown = Reflect.get(Object(error), "path");
  if (path === "system") {
    return "cannot have sslrootcert=system. Use sslmode=verify-full alone, which trusts the authorities that Node does. NODE_OPTIONS=--use-openssl-ca makes those the system's";
  }
  if (typeof path === "string") return `names the file ${path}, which cannot be read`;
  if (messageOf(error).includes("verify-ca requires"))
    return "has sslmode=verify-ca, which needs sslrootcert=/path/to/ca.pem";
  return undefined;
}
