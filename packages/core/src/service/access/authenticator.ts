import { createHash, timingSafeEqual } from "node:crypto";
import { checkNames } from "../../checks/filter.js";
import { checkOptions } from "../../checks/options.js";
import { asConfig, checkChoice } from "../../checks/values.js";
import { EvenkeelError } from "../../errors.js";
import { type Grant, roles, type TokenGrant } from "../../ports/access.js";

/** A function from a caller's token to its grant. With no tokens at all, everyone is an admin. */
export function createAuthenticator(tokens: readonly TokenGrant[]): (token: string | undefined) => Grant {
  const known = asConfig(() => checkTokens(tokens));
  if (known.length === 0) return () => ({ role: "admin" });

  return (token) => {
    if (!token) throw new EvenkeelError("unauthenticated", "This server needs a token, and none was sent.");
    // Digests have one length and every one is compared, so the time taken tells nothing of any token.
    const digest = digestOf(token);
    const [match] = known.filter((entry) => timingSafeEqual(entry.digest, digest));
    if (!match)
      throw new EvenkeelError("unauthenticated", "This server does not know the token that was sent.");
    return match.grant;
  };
}

const digestOf = (token: string) => createHash("sha256").update(token).digest();

// No message here shows a value that could be a token in the wrong place.
function checkTokens(tokens: readonly TokenGrant[]): { digest: Buffer; grant: Grant }[] {
  if (!Array.isArray(tokens)) throw refusal("tokens", "must be an array of { token, role }.");
  const seen = new Set<string>();
  return tokens.map((entry: unknown, index) => {
    const at = `tokens[${index}]`;
    if (typeof entry !== "object") throw refusal(at, "must be an object with a token and a role.");
    const { token, role, tenants } = checkOptions(entry, at, ["token", "role", "tenants"], `${at}.`);
    if (typeof token !== "string" || !/^[\x21-\x7e]+$/.test(token)) {
      throw refusal(`${at}.token`, "must be printable ASCII with no spaces, so that a header can carry it.");
    }
    if (seen.has(token)) throw refusal(`${at}.token`, "repeats an earlier token. Give each grant its own.");
    seen.add(token);
    const grant: Grant = { role: checkChoice(role, `${at}.role`, roles) };
    if (tenants !== undefined) {
      if (role !== "client") throw refusal(`${at}.tenants`, 'binds only a token with the role "client".');
      grant.tenants = Object.freeze(checkNames(tenants, `${at}.tenants`));
    }
    return { digest: digestOf(token), grant: Object.freeze(grant) };
  });
}

function refusal(field: string, fault: string): EvenkeelError {
  return new EvenkeelError("invalid_config", `${field} ${fault}`, { field });
}
