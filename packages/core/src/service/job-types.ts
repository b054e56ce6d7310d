import { checkName } from "../checks/values.js";
import { EvenkeelError } from "../errors.js";
import type { JobTypeStore } from "../ports/job-types.js";
import type { Service } from "../ports/service.js";

/** Without a store it refuses every call, and says that `lacking` is what has no job types. */
export function jobTypeService(store: JobTypeStore | undefined, lacking: string): Service["jobTypes"] {
  function supported(): JobTypeStore {
    if (store) return store;
    const message = `This ${lacking} has no jobTypes, so it cannot list or pause them. Pause a queue instead.`;
    throw new EvenkeelError("invalid_config", message);
  }
  return {
    list: async () => supported().list(),
    pause: async (name) => supported().setPaused(checkName(name, "name"), true),
    resume: async (name) => supported().setPaused(checkName(name, "name"), false),
  };
}
