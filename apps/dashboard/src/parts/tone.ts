export type Tone = "good" | "warn" | "bad" | "busy" | "plain";

/** A judgement in a few words, and its reason in a sentence. */
export interface Verdict {
  tone: Tone;
  text: string;
  why: string;
}

export const isTrouble = ({ tone }: Pick<Verdict, "tone">) => tone === "bad" || tone === "warn";

export function worstFirst(a: Pick<Verdict, "tone">, b: Pick<Verdict, "tone">): number {
  const order: Tone[] = ["bad", "warn", "good", "busy", "plain"];
  return order.indexOf(a.tone) - order.indexOf(b.tone);
}
