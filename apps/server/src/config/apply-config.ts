import { EvenkeelError, type Service, type Sink } from "@evenkeel/core";
import { hasCode } from "@evenkeel/core/kit";
import { type Names, newNameCheck } from "../cli/new-names.js";
import { createWebhookSink } from "../webhooks/webhook-sink.js";
import { atKey, type Config, type SinkConfig } from "./check-config.js";
import { configError } from "./read-config.js";

/** Writes the file's tiers and schedules. Every replica does so at its start, and a repeat changes nothing. */
export async function applyConfig(config: Config, service: Service): Promise<void> {
  const { file, tiers, schedules } = config;
  const checkNames = newNameCheck(service);
  for (const [key, names] of namesIn(config)) await inFile(file, key, () => checkNames(names));
  for (const [name, settings] of tiers) {
    await inFile(file, `tiers.${name}`, () => service.tiers.set(name, settings));
  }
  for (const [index, { enabled, ...schedule }] of schedules.entries()) {
    await inFile<unknown>(file, `schedules[${index}]`, () =>
      enabled ? service.schedules.set(schedule) : deleteSchedule(service, schedule.tenant, schedule.key),
    );
  }
}

function* namesIn({ tiers, tokens, schedules }: Config): Generator<[key: string, names: Names]> {
  for (const [tier] of tiers) yield ["tiers", { tier }];
  for (const [index, { tenants = [] }] of tokens.entries()) {
    for (const tenant of tenants) yield [`tokens[${index}]`, { tenant }];
  }
  for (const [index, schedule] of schedules.entries())
    if (schedule.enabled) yield [`schedules[${index}]`, schedule];
}

type OpenSink = Sink & { close?(): unknown };

/** The file's sinks. A Redis sink with no URL of its own uses `redisUrl`. */
export async function openSinks({ file, sinks }: Config, redisUrl: string | undefined): Promise<OpenSink[]> {
  const opened: OpenSink[] = [];
  for (const [index, sink] of sinks.entries()) {
    opened.push(await inFile(file, `sinks[${index}]`, () => openSink(sink, redisUrl)));
  }
  return opened;
}

async function openSink(sink: SinkConfig, redisUrl: string | undefined): Promise<OpenSink> {
  if (sink.type === "webhook") {
    const { type: _type, ...options } = sink;
    return createWebhookSink(options);
  }
  const { type: _type, url = redisUrl, ...options } = sink;
  if (url === undefined) {
    throw new EvenkeelError("invalid_config", "url is missing, and so is --redis-url.", { field: "url" });
  }
  const { createRedisSink } = await import("@evenkeel/transport-redis");
  return createRedisSink({ url, ...options });
}

async function deleteSchedule(service: Service, tenant: string, key: string): Promise<void> {
  try {
    await service.schedules.delete(tenant, key);
  } catch (error) {
    if (!hasCode(error, "not_found")) throw error;
  }
}

async function inFile<T>(file: string | undefined, key: string, use: () => Promise<T>): Promise<T> {
  try {
    return await use();
  } catch (error) {
    const named = atKey(key, error);
    throw hasCode(named, "invalid_config") ? configError(file, named) : named;
  }
}
