import { runProgram } from "./cli/program.js";

// `evenkeel jobs list | head` closes the pipe early, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

const exitCode = await runProgram(process.argv.slice(2));

// A handler's module may hold timers or sockets open, so the process is ended once its output has left.
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))),
);
process.exit(exitCode);
