import { EvenkeelError } from "@evenkeel/core";
import { Health } from "../reply-schemas.js";
import { type Route, route } from "../route.js";

export interface Monitoring {
  isReady(): boolean;
  /** In Prometheus's text format. */
  metrics(): Promise<string>;
  publicMetrics?: boolean;
}

export function monitoringRoutes({ isReady, metrics, publicMetrics }: Monitoring): Route[] {
  return [
    route({
      id: "getHealth",
      summary: "Liveness: the process answers",
      method: "GET",
      path: "/healthz",
      access: "probe",
      replies: [[200, Health]],
      handle: () => ({ status: "ok" }),
    }),
    route({
      id: "getReadiness",
      summary: "Readiness: the dispatcher runs and reaches its database",
      method: "GET",
      path: "/readyz",
      access: "probe",
      replies: [[200, Health]],
      handle() {
        if (isReady()) return { status: "ok" };
        throw new EvenkeelError("unavailable", "The dispatcher is stopping, or cannot reach its database.");
      },
    }),
    route({
      id: "getMetrics",
      summary: "Prometheus metrics",
      method: "GET",
      path: "/metrics",
      access: publicMetrics ? "public" : "metrics",
      replies: [[200, "text/plain"]],
      handle({ reply }) {
        reply.type("text/plain; version=0.0.4; charset=utf-8");
        return metrics();
      },
    }),
  ];
}
