import { EvenkeelError } from "@evenkeel/core";
import { show } from "@evenkeel/core/kit";

type Use =
  | { method: "step" | "sleep" | "call" }
  | { method: "waitFor"; count: number }
  | { method: "spawn"; parts: Set<string | undefined>; isJoined: boolean };

/** The names that one attempt has used. A second use would get the first one's stored value, so it is refused. */
export class StepNames {
  readonly #uses = new Map<string, Use>();

  /** Returns what frees the name again. */
  claim(method: "step" | "sleep" | "call", name: string): () => void {
    const earlier = this.#uses.get(name);
    if (earlier) throw usedBy(earlier);
    this.#uses.set(name, { method });
    return () => void this.#uses.delete(name);
  }

  /** The first wait for a name has no part, and later ones are numbered. */
  nextNotification(name: string): string | undefined {
    const use = this.#uses.get(name) ?? { method: "waitFor", count: 0 };
    if (use.method !== "waitFor") throw usedBy(use);
    this.#uses.set(name, use);
    return ++use.count === 1 ? undefined : String(use.count);
  }

  claimPart(name: string, part: string | undefined): () => void {
    const { parts, isJoined } = this.#group(name);
    if (isJoined)
      throw refusal("The group has been joined, so it takes no more children. Use another group.", "name");
    if (parts.has(part)) {
      const which = part === undefined ? "The group was spawned" : `Its part ${show(part)} was spawned`;
      throw refusal(
        `${which} earlier in this attempt. Give each spawn of a group a part of its own.`,
        "part",
      );
    }
    parts.add(part);
    return () => void parts.delete(part);
  }

  claimJoin(name: string): void {
    const group = this.#group(name);
    if (group.isJoined)
      throw refusal("The group is joined twice in one attempt. Keep the first result.", "name");
    group.isJoined = true;
  }

  #group(name: string): Extract<Use, { method: "spawn" }> {
    const use = this.#uses.get(name) ?? { method: "spawn", parts: new Set(), isJoined: false };
    if (use.method !== "spawn") throw usedBy(use);
    this.#uses.set(name, use);
    return use;
  }
}

const refusal = (message: string, field: string) => new EvenkeelError("invalid_input", message, { field });

const usedBy = ({ method }: Use) =>
  refusal(
    `The name is used twice in one attempt, first by job.${method}. In a loop, put the item in the name.`,
    "name",
  );
