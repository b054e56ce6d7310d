import { join } from "node:path";
import { atTestEnd, type KubernetesApi, startKubernetesApi } from "@evenkeel/test-support";
import { beforeAll, expect, test } from "vitest";
import { parseAllDocuments } from "yaml";

const here = import.meta.dirname;
const strictly = ["--namespace=jobs", "--validate=strict", "--warnings-as-errors"];
const objects = [];
let api: KubernetesApi;

// As separate documents: kubectl would validate a List itself, and the server is the one to ask.
const create = (items, ...flags) =>
  api.kubectl(
    ["create", ...strictly, ...flags, "-f", "-"],
    items.map((item) => JSON.stringify(item)).join("\n"),
  );
const ofKind = (kind) => structuredClone(objects.filter((object) => object.kind === kind));

/** The pod that a Deployment's controller would ask for. */
const podOf = ({ metadata: { name }, spec: { template } }) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { ...template.metadata, name },
  spec: template.spec,
});

beforeAll(async () => {
  api = await startKubernetesApi();
  atTestEnd(api.stop);
  // Kubernetes enforces a level on pods alone. For a template it only warns, so warnings count as errors here.
  const labels = {
    "pod-security.kubernetes.io/enforce": "restricted",
    "pod-security.kubernetes.io/warn": "restricted",
  };
  await create([
    { apiVersion: "v1", kind: "Namespace", metadata: { name: "jobs", labels } },
    // A controller would add this, and no pod is admitted without it.
    { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "default" } },
  ]);
  await api.kubectl(["create", "-f", join(here, "fixtures/scaled-object-crd.yaml")]);
  await api.kubectl(["wait", "--for=condition=Established", "crd/scaledobjects.keda.sh"]);
  objects.push(
    ...parseAllDocuments(await api.kubectl(["kustomize", here])).map((document) => document.toJS()),
  );
});

test("the API server stores every manifest, with strict validation and no warning", async () => {
  const output = await api.kubectl(["apply", ...strictly, "-k", here]);
  expect(output.match(/ created$/gm)).toHaveLength(objects.length);
  expect(ofKind("ScaledObject")).toHaveLength(3);
});

test("the restricted level admits a pod of each Deployment", async () => {
  const output = await create(ofKind("Deployment").map(podOf));
  expect(output.match(/^pod\/evenkeel-.* created$/gm)).toHaveLength(4);
});

/** Renamed, so that nothing but the change can be the reason for a refusal. */
function spoilt(kind, change) {
  const [object] = ofKind(kind);
  object.metadata.name = "spoilt";
  change(object.spec);
  return object;
}

test("a container that may gain privileges is refused, as a template and as a pod", async () => {
  const deployment = spoilt(
    "Deployment",
    ({ template }) => delete template.spec.containers[0].securityContext,
  );
  await expect(create([deployment], "--dry-run=server")).rejects.toThrow(
    'would violate PodSecurity "restricted',
  );
  await expect(create([podOf(deployment)])).rejects.toThrow('is forbidden: violates PodSecurity "restricted');
});

test.for([
  ["Deployment", 'unknown field "spec.replica"', (spec) => Object.assign(spec, { replica: 2 })],
  ["Deployment", "does not match template", (spec) => Object.assign(spec.selector.matchLabels, { app: "x" })],
  ["ScaledObject", 'unknown field "spec.minReplicas"', (spec) => Object.assign(spec, { minReplicas: 0 })],
  [
    "ScaledObject",
    "must be of type string",
    (spec) => Object.assign(spec.triggers[0].metadata, { threshold: 1 }),
  ],
])("a mistake in a %s is refused: %s", async ([kind, message, change]) => {
  await expect(create([spoilt(kind, change)])).rejects.toThrow(message);
});
