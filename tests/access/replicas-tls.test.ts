import { until } from "@evenkeel/test-support";
import { expect, test } from "vitest";
import { startPair, startReplica } from "../../packages/dispatcher/src/fixtures/replicas.js";
import { createAuthority } from "./certificates.js";

const lease = 1_500;
const refusal = (replica) => until(() => replica.warnings.find(({ urls }) => urls)?.reason);

test("replicas use the port's TLS, mutual or not, with certificates that do not name their addresses", async () => {
  const { ca, issue } = createAuthority("ours");
  const [first, second] = [issue("jobs.example"), issue("jobs.example")];
  for (const [leading, following] of [
    [{ tls: first }, null],
    [{ tls: { ...first, ca } }, { tls: { ...second, ca } }],
  ]) {
    const { follower } = await startPair({ leading, following });
    await follower.submit();
    expect(await (await follower.join()).take()).toHaveLength(1);
    expect(follower.rounds).toEqual([]);
  }
});

test("a replica is not followed at an address that shows another certificate, even from the same authority", async () => {
  const { issue } = createAuthority("ours");
  const other = await startReplica({ listen: { tls: issue("jobs.example") } });
  const advertiseUrl = `grpcs://127.0.0.1:${other.port}`;
  const leader = await startReplica({ listen: { tls: issue("jobs.example"), advertiseUrl }, lease: "30s" });
  await leader.becomes("leader");
  const follower = await startReplica({ beside: leader, listen: null, lease });

  expect(await refusal(follower)).toMatch(/its certificate is not the one/);
});

test("mutual TLS turns away a replica with a stranger's certificate, and one with TLS follows no leader without", async () => {
  const { ca, issue } = createAuthority("ours");
  const listen = { tls: createAuthority("theirs").issue("jobs.example") };
  const reasons = [{ tls: { ...issue("jobs.example"), ca } }, {}].map(async (leading) => {
    const leader = await startReplica({ listen: leading, lease: "30s" });
    await leader.becomes("leader");
    return refusal(await startReplica({ beside: leader, listen, lease }));
  });

  expect(await Promise.all(reasons)).toEqual([
    expect.stringMatching(/cannot be reached/),
    expect.stringMatching(/has no TLS/),
  ]);
});
