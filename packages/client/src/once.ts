import { EvenkeelError, type Store } from "@evenkeel/core";
import { noSuchJob } from "@evenkeel/core/internal";
import { checkName, checkOptions, checkSubmitOptions, invalid } from "@evenkeel/core/kit";

export async function claimOnce(store: Store | undefined, job: { id: string }, options: unknown = {}) {
  if (!store?.once) {
    const message = store ? "This store does not support once." : "once needs createClient({ store }).";
    throw new EvenkeelError("invalid_config", message, { field: "store" });
  }
  const { name, ...given } = checkOptions(options, "options", ["tx", "name"]);
  const { tx } = checkSubmitOptions(given);
  if (!tx) throw invalid("tx", "the open transaction that makes the writes", tx);
  const id = checkName(job?.id, "job.id");
  // No name that a caller may give is empty, so the default is apart from them all.
  const isFirst = await store.once.claim(id, name === undefined ? "" : checkName(name, "name"), tx);
  if (isFirst === null) throw noSuchJob(id);
  return isFirst;
}
