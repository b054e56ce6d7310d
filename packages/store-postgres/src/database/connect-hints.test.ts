import { expect, it } from "vitest";
import { createPostgresStore } from "../create-store.js";

const at = "postgres://app:secret@127.0.0.1";

it.each([
  [`${at}:5432,127.0.0.2:5432/app?target_session_attrs=read-write`, /several hosts.*writer endpoint/],
  [`${at},127.0.0.2/app`, /several hosts/],
  ["postgres://app:secret@[::1]:5432,[::1]:5433/app", /several hosts/],
  ["postgres://app:secret@/app?host=127.0.0.1,127.0.0.2", /several hosts/],
  [`${at}/app?sslmode=verify-full&sslrootcert=system`, /Use sslmode=verify-full alone/],
  [`${at}/app?sslmode=verify-full&sslrootcert=/absent/ca.pem`, /\/absent\/ca\.pem, which cannot be read/],
  [`${at}/app?uselibpqcompat=true&sslmode=verify-ca`, /needs sslrootcert=/],
])("%s is refused with what to write, and without its password", (connectionString, remedy) => {
  const create = () => createPostgresStore({ connectionString });
  expect(create).toThrow(remedy);
  expect(create).not.toThrow(/secret|percent/);
});

it.each([
  "postgres://app:a,b@127.0.0.1/app",
  "postgres://app:a@b,c@127.0.0.1/app",
  `${at}/a,b?options=-c%20search_path=a,b`,
  "postgres:///app?host=/run/a,b",
])("%s has a comma but one host, and is taken", async (connectionString) => {
  await expect(createPostgresStore({ connectionString }).close()).resolves.toBeUndefined();
});
