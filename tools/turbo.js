// Turborepo has no file setting for these, and a script cannot set a variable in a way that Windows reads too.
process.env.TURBO_TELEMETRY_DISABLED = "1";
process.env.TURBO_NO_UPDATE_NOTIFIER = "1";
await import("turbo/bin/turbo");
