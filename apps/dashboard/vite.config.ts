import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses, so that a proxy can serve the page under any path.
  base: "./",
  // Of core's internal entry, the page gets only the part that needs nothing of Node.js.
  resolve: {
    alias: {
      "@evenkeel/core/internal": fileURLToPath(
        new URL("../../packages/core/src/display.ts", import.meta.url),
      ),
    },
  },
  build: { modulePreload: false, license: { fileName: "licenses.md" } },
  // The Host header must stay the page's own: a server with no tokens refuses an Origin that differs from it.
  server: { proxy: { "/v1": { target: "http://127.0.0.1:7071", changeOrigin: false } } },
});
