import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@evenkeel/test-support";

/** A throwaway certificate authority, made with the `openssl` command. */
export function createAuthority(name) {
  const cwd = temporaryFolder();
  const openssl = (line) => execFileSync("openssl", line.split(" "), { cwd, stdio: "pipe" });
  const read = (file) => readFileSync(join(cwd, file), "utf8");
  const newKey = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -pkeyopt ec_param_enc:named_curve -nodes";
  openssl(`req -x509 ${newKey} -keyout ca.key -out ca.pem -days 1 -subj /CN=${name}`);

  return {
    ca: read("ca.pem"),
    issue(host) {
      writeFileSync(join(cwd, "names"), `subjectAltName=DNS:${host}\n`);
      openssl(`req ${newKey} -keyout key.pem -out request.pem -subj /CN=${host}`);
      openssl(
        "x509 -req -in request.pem -CA ca.pem -CAkey ca.key -CAcreateserial -extfile names -out cert.pem -days 1",
      );
      return { cert: read("cert.pem"), key: read("key.pem") };
    },
  };
}
