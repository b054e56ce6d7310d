import { execFile } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { findOrFetch } from "./find-or-fetch.js";
import { freePort } from "./free-port.js";
import { createThrowaway } from "./throwaway.js";

export interface KubernetesApi {
  /** Resolves to its output. `input` is what `-f -` reads. */
  kubectl(args: string[], input?: string): Promise<string>;
  stop(): Promise<void>;
}

/** A real API server and its etcd, on loopback. With no controller and no node, it stores objects and runs nothing. */
export async function startKubernetesApi(): Promise<KubernetesApi> {
  const etcdPath = await fetchProgram("etcd", "etcd");
  const serverPath = await fetchProgram("kube-apiserver", "kubernetes-server");
  const kubectlPath = await fetchProgram("kubectl", "kubernetes-client");
  const [etcdUrl, peerUrl] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  const port = await freePort();
  const etcd = createThrowaway("etcd", "SIGKILL");
  const server = createThrowaway("kube-apiserver", "SIGKILL");
  const stop = () => server.remove().then(etcd.remove);

  const token = randomUUID();
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  writeFileSync(join(server.folder, "tokens.csv"), `${token},tester,1,system:masters\n`);
  writeFileSync(join(server.folder, "accounts.key"), privateKey.export({ type: "sec1", format: "pem" }));

  async function kubectl(args: string[], input = ""): Promise<string> {
    const connection = flags({
      server: `https://127.0.0.1:${port}`,
      token,
      "certificate-authority": join(server.folder, "apiserver.crt"),
    });
    // A home of its own and no other variable, so that it cannot find the developer's real cluster.
    const options = { env: { HOME: server.folder }, timeout: 60_000 };
    const running = promisify(execFile)(kubectlPath, [...connection, ...args], options);
    running.child.stdin?.on("error", () => {}).end(input);
    return (await running).stdout;
  }

  const etcdFlags = flags({
    "listen-client-urls": etcdUrl,
    "advertise-client-urls": etcdUrl,
    "listen-peer-urls": peerUrl,
    "initial-advertise-peer-urls": peerUrl,
    "initial-cluster": `default=${peerUrl}`,
  });
  const serverFlags = flags({
    "etcd-servers": etcdUrl,
    "bind-address": "127.0.0.1",
    "advertise-address": "127.0.0.1",
    // The reconciler would publish that address as an endpoint, which may not be on loopback.
    "endpoint-reconciler-type": "none",
    "secure-port": port,
    "cert-dir": server.folder,
    "token-auth-file": "tokens.csv",
    "authorization-mode": "RBAC",
    "service-account-issuer": `https://127.0.0.1:${port}`,
    "service-account-key-file": "accounts.key",
    "service-account-signing-key-file": "accounts.key",
    "service-cluster-ip-range": "10.0.0.0/24",
  });
  try {
    await etcd.start(etcdPath, etcdFlags, { env: {} }, async () => (await fetch(`${etcdUrl}/health`)).ok);
    const isReady = async () => (await kubectl(["get", "--raw", "/readyz"])) === "ok";
    await server.start(serverPath, serverFlags, { env: {} }, isReady);
  } catch (error) {
    await stop();
    throw error;
  }
  return { kubectl, stop };
}

// An installed kubectl may be a cloud's wrapper, or too far from the server's version.
async function fetchProgram(name: string, conda: string): Promise<string> {
  return join(await findOrFetch({ name, binaries: [name], conda, installed: false }), name);
}

function flags(values: Record<string, string | number>): string[] {
  return Object.entries(values).map(([name, value]) => `--${name}=${value}`);
}
