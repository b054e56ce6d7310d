import { EvenkeelError } from "../../errors.js";
import type { Grant, Role } from "../../ports/access.js";
import type { Service } from "../../ports/service.js";
import { bindToTenants } from "./tenant-binding.js";

/** The service as one caller may use it. Every method is listed, so a new one does not compile until it has a rule. */
export function restrictService(service: Service, grant: Grant): Service {
  if (grant.role === "admin" && grant.tenants === undefined) return service;
  const own = grant.tenants === undefined ? service : bindToTenants(service, grant.tenants);

  const refuse = (action: string, needed: Role) => async (): Promise<never> => {
    const message = `A ${grant.role} token may not ${action}. Use a token with the role "${needed}".`;
    throw new EvenkeelError("forbidden", message);
  };
  const adminOnly = (action: string) => refuse(action, "admin");
  const isClient = grant.role === "client" || grant.role === "admin";
  const forClients = <Method>(action: string, method: Method) =>
    isClient ? method : refuse(action, "client");

  return {
    submit: forClients("submit jobs", own.submit.bind(own)),
    status: forClients("read jobs", own.status.bind(own)),
    cancel: forClients("cancel jobs", own.cancel.bind(own)),
    retry: forClients("retry jobs", own.retry.bind(own)),
    delete: adminOnly("delete jobs"),
    // A service that was written for an earlier release lacks these methods, so they are looked up only when called.
    logs: forClients<Service["logs"]>("read jobs", (id, options) => own.logs(id, options)),
    runNow: forClients<Service["runNow"]>("run jobs now", (id) => own.runNow(id)),
    steps: forClients<Service["steps"]>("read jobs", (id, page) => own.steps(id, page)),
    notify: forClients<Service["notify"]>("notify jobs", (...call) => own.notify(...call)),
    settled: forClients("read jobs", own.settled.bind(own)),
    events: forClients("read events", own.events.bind(own)),
    jobs: {
      list: forClients("read jobs", own.jobs.list.bind(own.jobs)),
      count: forClients("read jobs", own.jobs.count.bind(own.jobs)),
      cancel: forClients("cancel jobs", own.jobs.cancel.bind(own.jobs)),
      retry: forClients("retry jobs", own.jobs.retry.bind(own.jobs)),
      delete: adminOnly("delete jobs"),
    },
    tenants: {
      get: forClients("read tenants", own.tenants.get.bind(own.tenants)),
      list: forClients("read tenants", own.tenants.list.bind(own.tenants)),
      set: adminOnly("change tenants"),
      delete: adminOnly("delete tenants"),
    },
    tiers: { list: adminOnly("list tiers"), set: adminOnly("change tiers") },
    queues: {
      list: adminOnly("list queues"),
      pause: adminOnly("pause queues"),
      resume: adminOnly("resume queues"),
    },
    jobTypes: {
      list: adminOnly("list job types"),
      pause: adminOnly("pause job types"),
      resume: adminOnly("resume job types"),
    },
    keys: {
      list: forClients<Service["keys"]["list"]>("read keys", (filter) => own.keys.list(filter)),
      get: forClients<Service["keys"]["get"]>("read keys", (key, options) => own.keys.get(key, options)),
      set: forClients<Service["keys"]["set"]>("change keys", (key, settings) => own.keys.set(key, settings)),
      pause: forClients<Service["keys"]["pause"]>("pause keys", (key, options) =>
        own.keys.pause(key, options),
      ),
      resume: forClients<Service["keys"]["resume"]>("resume keys", (key, options) =>
        own.keys.resume(key, options),
      ),
    },
    schedules: {
      set: forClients("set schedules", own.schedules.set.bind(own.schedules)),
      get: forClients("read schedules", own.schedules.get.bind(own.schedules)),
      list: forClients("read schedules", own.schedules.list.bind(own.schedules)),
      delete: forClients("delete schedules", own.schedules.delete.bind(own.schedules)),
    },
    usage: forClients<Service["usage"]>("read usage", (query) => own.usage(query)),
    history: forClients<Service["history"]>("read history", (query) => own.history(query)),
    processes: { list: adminOnly("list processes") },
    sinks: { list: adminOnly("list sinks") },
  };
}
