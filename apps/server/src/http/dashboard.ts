import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { type Route, route } from "./route.js";

/** dist/dashboard, beside the built server. */
const builtDashboard = fileURLToPath(new URL("./dashboard", import.meta.url));

const contentSecurityPolicy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

const mediaTypes: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".ico": "image/x-icon",
  ".woff2": "font/woff2",
};

/** One route for each file that is there at start, so no request ever names a path on disk. */
export function dashboardRoutes(folder = builtDashboard): Route[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => statSync(join(folder, file)).isFile())
    .map((file) => {
      const content = readFileSync(join(folder, file));
      const type = mediaTypes[extname(file)] ?? "application/octet-stream";
      const path = file === "index.html" ? "/" : `/${file.replaceAll(sep, "/")}`;
      return route({
        id: file,
        summary: "A file of the dashboard",
        method: "GET",
        path,
        access: "public",
        replies: [[200, type]],
        handle({ reply }) {
          reply.type(type).headers({
            "content-security-policy": contentSecurityPolicy,
            "referrer-policy": "no-referrer",
            // Vite puts a hash of the content in the names under assets/.
            "cache-control": path.startsWith("/assets/") ? "max-age=31536000, immutable" : "no-cache",
          });
          return content;
        },
      });
    });
}
