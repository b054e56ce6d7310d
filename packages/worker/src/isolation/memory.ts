import type { Size } from "@evenkeel/core";
import { checkOptions, invalid, sizes } from "@evenkeel/core/kit";

/** The limit of each size, in bytes. */
export function memoryLimits(value: unknown = {}): Record<Size, number> {
  const given = checkOptions(value, "memory", sizes, "memory.");
  return {
    sm: parseMemory(given.sm ?? "3GB", "memory.sm"),
    md: parseMemory(given.md ?? "6GB", "memory.md"),
    lg: parseMemory(given.lg ?? "12GB", "memory.lg"),
  };
}

/** Bytes, or a number with a unit: `"512MB"`, `"3GB"`. A GB is 1,024 MB, the same as a GiB. */
export type MemoryAmount = number | `${number}${"MB" | "MiB" | "GB" | "GiB"}`;

export const MB = 1024 * 1024;

function parseMemory(value: unknown, field: string): number {
  const match = typeof value === "string" ? /^(\d{1,9}(?:\.\d{1,9})?)([MG])i?B$/.exec(value) : null;
  const bytes = match ? Number(match[1]) * (match[2] === "G" ? 1024 * MB : MB) : value;
  // No Node.js process fits in less, and a smaller number was probably meant as megabytes.
  if (typeof bytes === "number" && bytes >= 32 * MB && bytes <= Number.MAX_SAFE_INTEGER) return bytes;
  throw invalid(field, 'at least 32 MB, in bytes or as text such as "512MB" or "3GB"', value);
}
