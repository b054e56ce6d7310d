import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { libraryEnv } from "./fetch.js";
import { findOrFetch } from "./find-or-fetch.js";
import { freePort } from "./free-port.js";
import { createThrowaway } from "./throwaway.js";

/** Debian's nginx as one process. `site` gives the contents of its `http` block, for the port to listen on. */
export async function startNginx(site: (port: number) => string) {
  const bin = await findOrFetch({ name: "nginx", binaries: ["nginx"], debian: ["nginx"] });
  const port = await freePort();
  const throwaway = createThrowaway("nginx", "SIGKILL");
  const { folder } = throwaway;
  const [config, log] = [join(folder, "nginx.conf"), join(folder, "error.log")];
  const tempPaths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${join(folder, kind)};`,
  );
  writeFileSync(
    config,
    `daemon off;
master_process off;
pid ${join(folder, "nginx.pid")};
error_log ${log};
events {}
http {
access_log off;
${tempPaths.join("\n")}
${site(port)}
}
`,
  );
  await throwaway.start(join(bin, "nginx"), ["-e", log, "-c", config], { env: libraryEnv(bin) }, async () => {
    const socket = connect(port, "127.0.0.1");
    await once(socket, "connect");
    socket.destroy();
    return true;
  });
  return { port, errors: () => readFileSync(log, "utf8"), stop: throwaway.remove };
}
