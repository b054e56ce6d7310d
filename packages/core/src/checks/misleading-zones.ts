import { EvenkeelError } from "../errors.js";
import { show } from "./values.js";

/**
 * The runtime takes some abbreviations from an old list of Java's, where these stand for places that hardly anyone
 * means by them. The values are what people do mean.
 */
export const misleadingZones = new Map([
  ["ACT", ["Australia/Sydney", "America/Rio_Branco"]],
  ["ART", ["America/Argentina/Buenos_Aires"]],
  ["AST", ["America/Halifax", "America/Puerto_Rico", "Asia/Riyadh"]],
  ["BST", ["Europe/London"]],
  ["ECT", ["America/Guayaquil"]],
  ["MIT", ["Pacific/Marquesas"]],
  ["NST", ["America/St_Johns"]],
  ["SST", ["Pacific/Pago_Pago", "Asia/Singapore"]],
]);

export function misreadZone(timeZone: string): EvenkeelError | undefined {
  const meant = misleadingZones.get(timeZone.toUpperCase());
  if (!meant) return undefined;
  const readAs = new Intl.DateTimeFormat("en-US", { timeZone }).resolvedOptions().timeZone;
  const message = `timeZone ${show(timeZone)} is read as ${readAs}. Did you mean ${meant.map(show).join(" or ")}? Write the IANA name of the place.`;
  return new EvenkeelError("invalid_input", message, { field: "timeZone" });
}
