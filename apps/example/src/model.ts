// A stand-in for a language model's API, so that the example needs no account and no network.
import { setTimeout as sleep } from "node:timers/promises";

type Reply = { status: 200; summary: string; tokens: number } | { status: 429; retryAfterMs: number };

/** It bills a token for each word that it reads or writes, and now and then it is overloaded. */
export async function callModel(text: string): Promise<Reply> {
  await sleep(20);
  if (Math.random() < 0.01) return { status: 429, retryAfterMs: 1_000 };
  const words = text.split(/\s+/);
  const summary = words.slice(0, 5);
  return { status: 200, summary: summary.join(" "), tokens: words.length + summary.length };
}
