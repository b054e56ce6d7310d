import { useEffect, useRef } from "preact/hooks";
import { needsToken, token } from "../api/request.js";
import { Field, submitted } from "../parts/fields.js";

export function TokenPrompt() {
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector("input")?.focus(), []);
  const signIn = submitted((values) => {
    token.set(values.token?.trim() ?? "");
    needsToken.set(false);
  });
  return (
    <form ref={form} class="card padded sign-in" onSubmit={signIn}>
      <h1>Sign in</h1>
      <p class="muted">This server needs a token. An admin token shows everything. Only this tab keeps it.</p>
      {token.get() && (
        <p role="alert" class="notice bad">
          The server did not accept that token. It must be an admin's or a client's.
        </p>
      )}
      <Field label="Token">
        <input name="token" type="password" required pattern="[ -~]+" title="Printable ASCII characters" />
      </Field>
      <button type="submit" class="primary">
        Sign in
      </button>
    </form>
  );
}
