// Turborepo has no file setting for these, and a script cannot set a variable in a way that Windows reads too.
process.env.TURBO_TELEMETRY_DISABLED = "1";
process.env.TURBO_NO_UPDATE_NOTIFIER = "1";

const flag = process.argv.indexOf("--no-types");
if (flag >= 0) {
  process.argv.splice(flag, 1);
  process.env.BUILD_TYPES = "false";
}
await import("turbo/bin/turbo");
