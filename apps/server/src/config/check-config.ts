import { EvenkeelError, type ScheduleRequest, type TierSettings, type TokenGrant } from "@evenkeel/core";
import { parsePreemptAfter, scheduleOptionTable } from "@evenkeel/core/internal";
import {
  checkBoolean,
  checkChoice,
  checkName,
  checkOptions,
  checkScheduleRequest,
  checkTierSettings,
  hasCode,
  invalid,
  parseDuration,
  roles,
  show,
} from "@evenkeel/core/kit";
import { withInputJson } from "../json/job-request.js";
import type { WebhookOptions } from "../webhooks/webhook-sink.js";

/** Checked, but for what only the store or a sink can judge: a cron expression, say, or a secret's form. */
export interface Config {
  file?: string;
  tiers: [name: string, settings: Partial<TierSettings>][];
  tokens: TokenGrant[];
  sinks: SinkConfig[];
  schedules: (ScheduleRequest & { enabled: boolean })[];
  retention: { [Kind in (typeof retentionKeys)[number]]?: number };
  preemptAfter?: number | false;
}

export type SinkConfig =
  | ({ type: "webhook" } & WebhookOptions)
  | { type: "redis"; name: string; url?: string; prefix?: string; queue?: string; maxLength?: number };

const sections = ["tiers", "tokens", "sinks", "schedules", "retention", "preemptAfter"] as const;
const retentionKeys = ["succeeded", "cancelled", "failed", "events", "usage"] as const;
const scheduleKeys = [
  ...["tenant", "key", "name", "input", "cron", "timeZone", "missed", "overlap", "enabled"],
  ...scheduleOptionTable.names,
];
const sinkKeys = {
  webhook: ["type", "name", "url", "secret", "timeout", "batch"],
  redis: ["type", "name", "url", "prefix", "queue", "maxLength"],
};
const minTokenLength = 16;

export function checkConfig(json: unknown, env: NodeJS.ProcessEnv): Config {
  const {
    tiers = {},
    tokens,
    sinks,
    schedules,
    retention = {},
    preemptAfter,
  } = checkOptions(json, "the file", sections);
  const periods = checkOptions(retention, "retention", retentionKeys, "retention.");
  return {
    tiers: Object.entries(checkOptions(tiers, "tiers", Object.keys(Object(tiers)))).map(
      ([name, settings]) => [
        checkName(name, "A name in tiers"),
        underKey(`tiers.${name}`, () => checkTierSettings(settings)),
      ],
    ),
    tokens: checkList(
      tokens,
      "tokens",
      (item, key) => checkToken(item, key, env),
      ({ token }) => token,
      "token",
    ),
    sinks: checkList(
      sinks,
      "sinks",
      (item, key) => checkSink(item, key, env),
      ({ name }) => name,
      "name",
    ),
    schedules: checkList(
      schedules,
      "schedules",
      checkSchedule,
      ({ tenant, key }) => `${tenant}\0${key}`,
      "tenant and key",
    ),
    retention: Object.fromEntries(
      Object.entries(periods).map(([kind, period]) => [kind, parseDuration(period, `retention.${kind}`)]),
    ),
    preemptAfter: preemptAfter === undefined ? undefined : (parsePreemptAfter(preemptAfter) ?? false),
  };
}

/** The same refusal, led by the key of the config file that it is about. */
export function atKey(key: string, error: unknown): unknown {
  if (!hasCode(error, "invalid_input", "invalid_config", "too_large", "conflict")) return error;
  const field = error.field === undefined ? key : `${key}.${error.field}`;
  const isNamed = error.field !== undefined && error.message.startsWith(error.field);
  return new EvenkeelError("invalid_config", `${key}${isNamed ? "." : ": "}${error.message}`, { field });
}

function underKey<T>(key: string, check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw atKey(key, error);
  }
}

function checkList<Item>(
  value: unknown = [],
  section: string,
  check: (item: unknown, key: string) => Item,
  identify: (item: Item) => string,
  identity: string,
): Item[] {
  if (!Array.isArray(value)) throw refusal(section, "must be an array.");
  const seen = new Map<string, string>();
  return value.map((json, index) => {
    const key = `${section}[${index}]`;
    // `checkOptions` would show a bare string, which here is likely a token or a URL with one.
    if (typeof json === "string") throw refusal(key, "must be an object.");
    const item = check(json, key);
    if (seen.has(identify(item)))
      throw refusal(key, `has the same ${identity} as ${seen.get(identify(item))}.`);
    seen.set(identify(item), key);
    return item;
  });
}

function checkToken(json: unknown, key: string, env: NodeJS.ProcessEnv): TokenGrant {
  const given = checkOptions(json, key, ["token", "role", "tenants"], `${key}.`);
  const token = readSecret(given.token, `${key}.token`, env);
  if (token.length < minTokenLength || !/^[!-~]+$/.test(token)) {
    const rule = `must be ${minTokenLength} or more ASCII characters with no space`;
    throw refusal(`${key}.token`, `${rule}. Make one with: openssl rand -hex 32`);
  }
  const role = checkChoice(given.role, `${key}.role`, roles);
  const { tenants } = given;
  if (tenants === undefined) return { token, role };
  if (role !== "client") throw refusal(`${key}.tenants`, 'is only for the role "client".');
  if (!Array.isArray(tenants) || tenants.length === 0)
    throw invalid(`${key}.tenants`, "a non-empty array", tenants);
  return {
    token,
    role,
    tenants: tenants.map((tenant, index) => checkName(tenant, `${key}.tenants[${index}]`)),
  };
}

function checkSink(json: unknown, key: string, env: NodeJS.ProcessEnv): SinkConfig {
  const { type: named } = checkOptions(json, key, [...new Set(Object.values(sinkKeys).flat())], `${key}.`);
  const type = checkChoice(named, `${key}.type`, ["webhook", "redis"]);
  const sink = { ...checkOptions(json, key, sinkKeys[type], `${key}.`) };
  sink.name = checkName(sink.name, `${key}.name`);
  if (type === "webhook" || sink.url !== undefined) sink.url = readSecret(sink.url, `${key}.url`, env);
  if (type === "webhook") sink.secret = readSecret(sink.secret, `${key}.secret`, env);
  return sink as SinkConfig;
}

function checkSchedule(json: unknown, key: string): Config["schedules"][number] {
  const { enabled = true, ...given } = checkOptions(json, key, scheduleKeys, `${key}.`);
  return underKey(key, () => {
    const request = withInputJson<ScheduleRequest>(given);
    if (checkBoolean(enabled, "enabled")) checkScheduleRequest(request);
    const names = { tenant: checkName(given.tenant, "tenant"), key: checkName(given.key, "key") };
    return { ...request, ...names, enabled: enabled === true };
  });
}

/** Text, or `{ "env": "NAME" }` to keep it out of the file. No message shows it. */
function readSecret(value: unknown, key: string, env: NodeJS.ProcessEnv): string {
  if (typeof value === "string") return value;
  if (typeof value !== "object" || value === null) throw refusal(key, 'must be text or { "env": "NAME" }.');
  const name = checkName(checkOptions(value, key, ["env"], `${key}.`).env, `${key}.env`);
  const text = Object.hasOwn(env, name) && env[name]?.trim();
  if (!text) throw refusal(key, `names the variable ${show(name)}, which is not set.`);
  return text;
}

const refusal = (key: string, problem: string) =>
  new EvenkeelError("invalid_config", `${key} ${problem}`, { field: key });
