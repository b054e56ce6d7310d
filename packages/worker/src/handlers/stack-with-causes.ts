import { limits } from "@evenkeel/core";
import { isFrame } from "@evenkeel/core/internal";
import { clean } from "./clean-text.js";

/** Where the language, database drivers and HTTP clients put the error behind an error. */
const causeFields = ["cause", "errors", "error", "suppressed", "reason", "original", "originalError"];
/** Only these fields are kept, since any other may hold the job's input or a request with its credentials. */
const detailFields = ["code", "errno", "status", "statusCode", "type", "detail", "hint", "constraint"];

const mostVisited = 1_000;
const mostKept = 24;

/** One of the values that a failure is made of. */
interface Link {
  /** Its name and message. */
  heading: string;
  stack: string;
  details: string;
}

/** The stack of a thrown value, followed by every cause and code that it carries, within the limit of a stack. */
export function stackWithCauses(thrown: unknown): string {
  const found = linksOf(thrown);
  // The root of a long chain says the most, so it is the middle that is left out.
  const links = found.length > mostKept ? found.toSpliced(mostKept / 2, found.length - mostKept) : found;
  const whole = join(links, (link) => [link.stack, link.details]);
  const isWithinLimit = Buffer.byteLength(whole) <= limits.errorStackBytes;
  return clean(isWithinLimit ? whole : join(links, shortened(links.length)), limits.errorStackBytes);
}

function join(links: Link[], partsOf: (link: Link) => string[]): string {
  return links.map((link) => partsOf(link).filter(Boolean).join("\n")).join("\nCaused by: ");
}

/** Gives each link an equal part of the limit, so that a long message or trace cannot push a later cause out. */
function shortened(count: number): (link: Link) => string[] {
  const partBytes = Math.floor(limits.errorStackBytes / count) - "\nCaused by: \n\n".length;
  return (link) => {
    const details = clean(link.details, partBytes >> 2);
    const heading = clean(link.heading, partBytes >> 1);
    const frames = clean(framesOf(link.stack).join("\n"), partBytes - Buffer.byteLength(heading + details));
    return [heading, frames, details];
  };
}

const framesOf = (stack: string) => stack.split("\n").filter(isFrame);

function linksOf(thrown: unknown): Link[] {
  const links = new Map<string, Link>();
  // A Set's loop also visits what is added meanwhile, and an error that is its own cause is visited once.
  const values = new Set([thrown]);
  for (const value of values) {
    try {
      const link = linkOf(value);
      const key = `${link.heading}\n${link.details}`;
      if (!links.has(key)) links.set(key, link);
      const causes = causeFields.flatMap((name) => fieldOf(value, name));
      for (const cause of causes) if (cause && values.size < mostVisited) values.add(cause);
    } catch {
      // A getter or a proxy threw, and the other causes are still worth keeping.
    }
  }
  return [...links.values()];
}

function linkOf(value: unknown): Link {
  if (typeof value !== "object") return { heading: String(value), stack: String(value), details: "" };
  const [name = "", message = "", own = ""] = ["name", "message", "stack"].map((field) =>
    textOf(value, field),
  );
  const heading = [name, message].filter(Boolean).join(": ") || "An object";
  // A stack is written when the error is made, so it lacks a name or a message that was set afterwards.
  const isCurrent = own !== "" && own.includes(name) && own.includes(message);
  const details = [
    ...detailFields.map((field) => [field, textOf(value, field)]),
    ["response status", textOf(fieldOf(value, "response"), "status")],
  ].flatMap(([label, text]) => (text ? [`${label} ${text}`] : []));
  return {
    heading,
    stack: isCurrent ? own : [heading, ...framesOf(own)].join("\n"),
    details: details.length > 0 ? `Details: ${details.join(", ")}` : "",
  };
}

function fieldOf(value: unknown, name: string): unknown {
  return typeof value === "object" && value !== null ? Reflect.get(value, name) : undefined;
}

function textOf(value: unknown, name: string): string {
  const field = fieldOf(value, name);
  return typeof field === "string" || typeof field === "number" ? String(field) : "";
}
