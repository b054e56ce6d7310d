import { type Caller, caller } from "../api/connection.js";

export type Role = Caller["role"];

/** The one test of roles. Sections, links, buttons and forms each name the least role that can use them. */
export function allows(needs: Role): boolean {
  const role = caller.get()?.role;
  return role === "admin" || role === needs;
}

/** Every view. Those with a title are the sections, in order, and the others lie within one. */
export const views = {
  overview: { needs: "admin", title: "Overview" },
  shares: { needs: "admin", title: "Shares" },
  jobs: { needs: "client", title: "Jobs" },
  job: { needs: "client", within: "jobs" },
  "job-types": { needs: "admin", title: "Job types" },
  tenants: { needs: "client", title: "Tenants" },
  tenant: { needs: "client", within: "tenants" },
  tiers: { needs: "admin", title: "Tiers" },
  tier: { needs: "admin", within: "tiers" },
  queues: { needs: "admin", title: "Queues" },
  workers: { needs: "admin", title: "Workers" },
  keys: { needs: "client", title: "Keys" },
  key: { needs: "client", within: "keys" },
  schedules: { needs: "client", title: "Schedules" },
  schedule: { needs: "client", within: "schedules" },
  usage: { needs: "client", title: "Usage" },
} as const satisfies Record<string, { needs: Role; title?: string; within?: string }>;

export type ViewName = keyof typeof views;

export const isView = (name: string): name is ViewName => Object.hasOwn(views, name);
export const maySee = (view: ViewName) => allows(views[view].needs);
export const homeView = (): ViewName => (maySee("overview") ? "overview" : "jobs");
