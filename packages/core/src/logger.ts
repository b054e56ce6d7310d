/** Where a package reports what it handles by itself. A pino logger fits, and so does `console`. */
export interface Logger {
  debug(fields: object, message: string): void;
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
  error(fields: object, message: string): void;
}

const ignore = () => {};
// JSON keeps a line break in a tenant's name or an error from forging a log line.
const print = (fields: object, message: string) =>
  console.error(`evenkeel: ${message} ${JSON.stringify(fields)}`);

/** Warnings and errors on standard error, and nothing else. */
export const defaultLogger: Logger = { debug: ignore, info: ignore, warn: print, error: print };

export const silentLogger: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };
