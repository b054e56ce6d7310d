import { chmodSync, chownSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createPostgresStore } from "@evenkeel/store-postgres";
import { atTestEnd, postgresUrl, startPostgres, temporaryFolder } from "@evenkeel/test-support";
import { expect, it } from "vitest";
import { serverOwner } from "../../tools/test-support/servers/postgres.js";
import { createAuthority } from "../access/certificates.js";

async function connectTo(connectionString: string) {
  const store = createPostgresStore({ connectionString });
  const [finding] = await store.insight.diagnose();
  await store.close();
  return finding;
}

/** A server that takes only TLS, with a certificate for "localhost" from a private authority. */
async function startManaged() {
  const authority = createAuthority("provider");
  const folder = temporaryFolder();
  chmodSync(folder, 0o755);
  const hba = "hostssl all all 127.0.0.1/32 trust\nhost postgres postgres 127.0.0.1/32 trust\n";
  for (const [name, text] of Object.entries({ ca: authority.ca, hba, ...authority.issue("localhost") })) {
    writeFileSync(join(folder, name), text, { mode: 0o600 });
    const { uid, gid } = serverOwner();
    if (uid) chownSync(join(folder, name), uid, gid);
  }
  const [ssl_cert_file, ssl_key_file, hba_file, ca] = ["cert", "key", "hba", "ca"].map((name) =>
    join(folder, name),
  );
  const server = await startPostgres({ settings: { ssl: "on", ssl_cert_file, ssl_key_file, hba_file } });
  atTestEnd(() => server.stop());
  return { ca, at: (host) => `postgres://postgres@${host}:${server.port}/template1` };
}

it("what psql would connect with is refused, and each setting that the message names works", async () => {
  const { ca, at } = await startManaged();
  const settingsFor = async (url) => {
    const { level, message } = await connectTo(url);
    expect(level).toBe("fail");
    const settings = message.replaceAll("/path/to/ca.pem", ca).match(/(?<=put |use )\S*sslmode=\S*\w/g);
    expect(settings, message).not.toBeNull();
    return settings;
  };
  const cases = [
    [at("localhost"), "sslmode=require"],
    [at("localhost"), "sslmode=prefer"],
    [at("localhost"), "sslmode=verify-ca"],
    [at("127.0.0.1"), `sslmode=verify-ca&sslrootcert=${ca}`],
    [postgresUrl(), "sslmode=prefer"],
  ];
  for (const [url, tried] of cases) {
    for (const setting of await settingsFor(`${url}?${tried}`)) {
      expect(await connectTo(`${url}?${setting}`), setting).toMatchObject({ level: "ok" });
    }
  }
  expect(await settingsFor(at("localhost"))).toEqual(["sslmode=verify-full"]);
});
