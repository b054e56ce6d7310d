import { EvenkeelError, type JobOptions, type Service } from "@evenkeel/core";
import { hasInvisibleEdge } from "@evenkeel/core/internal";
import { hasCode, show } from "@evenkeel/core/kit";

/** The names that one line of a file, or one command, gives. `key` is a schedule's. */
export type Names = { [Field in (typeof fields)[number]]?: string };

const fields = ["tenant", "name", "queue", "key", "tier"] as const;

type Reader = Pick<Service, "jobs" | "tenants" | "tiers" | "queues"> & {
  schedules: Pick<Service["schedules"], "get" | "list">;
};

/**
 * A function that refuses a new name with an invisible edge. In a file or a flag that is nearly always a slip, and
 * it would make a second tenant or queue, free of the first one's limits. A name that is in use passes, since the
 * API takes any name and the command must be able to manage what the API made.
 */
export function newNameCheck(reader: Reader): (names: Names) => Promise<void> {
  const inUse = new Set<string>();
  return async (names) => {
    for (const field of fields) {
      const name = names[field];
      if (name === undefined || !hasInvisibleEdge(name) || inUse.has(`${field} ${name}`)) continue;
      if (!(await isInUse(reader, field, name, names))) {
        const message = `${field} ${show(name)} starts or ends with a space or an invisible character, which makes it a different name. Remove that character.`;
        throw new EvenkeelError("invalid_input", message, { field });
      }
      inUse.add(`${field} ${name}`);
    }
  };
}

async function isInUse(
  reader: Reader,
  field: keyof Names,
  name: string,
  { tenant, key }: Names,
): Promise<boolean> {
  const isListed = (list: { name: string }[]) => list.some((each) => each.name === name);
  const hasJobs = async () => (await reader.jobs.count({ [field]: name })) > 0;
  const isScheduled = async (own: "name" | "queue" | "key") =>
    tenant !== undefined && key !== undefined && (await reader.schedules.get(tenant, key))[own] === name;
  const signs = {
    tenant: [
      () => reader.tenants.get(name),
      hasJobs,
      async () => (await reader.schedules.list({ tenant: name, limit: 1 })).schedules[0],
    ],
    name: [() => isScheduled("name"), hasJobs],
    queue: [() => isScheduled("queue"), async () => isListed(await reader.queues.list()), hasJobs],
    key: [() => isScheduled("key")],
    tier: [async () => isListed(await reader.tiers.list())],
  };
  for (const sign of signs[field]) {
    try {
      if (await sign()) return true;
    } catch (error) {
      if (!hasCode(error, "not_found", "forbidden")) throw error;
    }
  }
  return false;
}

/** An idle key is not listed, and a file that is sent again needs the very same ones, so these only get a warning. */
export function keyWarning({
  idempotencyKey,
  queueingLock,
  lock,
  concurrency,
  rateLimits,
}: JobOptions): string | undefined {
  const keys = [idempotencyKey, queueingLock, lock, concurrency, rateLimits]
    .flat()
    .map((option) => (typeof option === "object" ? option?.key : option));
  const key = keys.find((each) => typeof each === "string" && hasInvisibleEdge(each));
  return (
    key &&
    `The key ${show(key)} starts or ends with a space or an invisible character, so it does not match the key without it.`
  );
}
