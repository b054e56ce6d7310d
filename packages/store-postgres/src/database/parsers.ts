const asText = (text: string) => text;

/** By type id. They are passed with each query, so that an application's global parsers change nothing. */
export const parsers: Record<number, (text: string) => unknown> = {
  16: (text) => text === "t",
  20: Number,
  21: Number,
  23: Number,
  25: asText,
  26: Number,
  114: JSON.parse,
  700: Number,
  701: Number,
  1700: asText,
  2950: asText,
  3802: JSON.parse,
};
