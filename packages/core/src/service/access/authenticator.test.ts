import { expect, it } from "vitest";
import { createAuthenticator } from "./authenticator.js";

it("each of several tokens gives its own grant, and nothing else does", () => {
  const authenticate = createAuthenticator([
    { token: "old-secret", role: "worker" },
    { token: "new-secret", role: "client", tenants: ["acme"] },
  ]);
  expect(authenticate("old-secret")).toEqual({ role: "worker" });
  expect(authenticate("new-secret")).toEqual({ role: "client", tenants: ["acme"] });
  for (const token of [undefined, "", "old-secre", "old-secret ", "OLD-SECRET"]) {
    expect(() => authenticate(token)).toThrow(expect.objectContaining({ code: "unauthenticated" }));
  }
});

it("with no tokens everyone is an admin", () => {
  expect(createAuthenticator([])(undefined)).toEqual({ role: "admin" });
});

it.each([
  ["tokens", "secret"],
  ["tokens[0]", ["secret"]],
  ["tokens[0].token", [{ token: "a secret", role: "admin" }]],
  ["tokens[0].token", [{ token: "", role: "admin" }]],
  ["tokens[0].role", [{ token: "secret", role: "root" }]],
  ["tokens[0].tenant", [{ token: "secret", role: "client", tenant: "acme" }]],
  ["tokens[0].tenants", [{ token: "secret", role: "client", tenants: [] }]],
  ["tokens[0].tenants", [{ token: "secret", role: "admin", tenants: ["acme"] }]],
  [
    "tokens[1].token",
    [
      { token: "secret", role: "admin" },
      { token: "secret", role: "client" },
    ],
  ],
])("a bad %s is refused without showing a token", (field, tokens) => {
  const message = expect.not.stringContaining("secret");
  expect(() => createAuthenticator(tokens)).toThrow(
    expect.objectContaining({ code: "invalid_config", field, message }),
  );
});
