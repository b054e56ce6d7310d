import type { Tenant } from "@evenkeel/core";
import { showName } from "@evenkeel/core/internal";
import { change, path } from "../api/request.js";
import { usePoll } from "../api/use-poll.js";
import { duration, number } from "../parts/format.js";
import { Loaded, Page } from "../parts/page.js";
import { PauseButton } from "../parts/pause-button.js";
import { Facts } from "../parts/values.js";
import { link, type Params } from "../shell/route.js";
import { TenantForm } from "./tenant-form.js";
import { backlogOf, runningOf } from "./tenants-view.js";

export function TenantView({ params: { id = "" } }: { params: Params }) {
  const address = path`tenants/${id}`;
  const polled = usePoll<Tenant>(address);
  const save = (settings: object) => change<Tenant>("PATCH", address, settings);
  const actions = polled.data && (
    <>
      <a class="button" href={link("jobs", { tenant: id })}>
        Its jobs
      </a>
      <a class="button" href={link("schedules", { tenant: id })}>
        Its schedules
      </a>
      <PauseButton name={id} paused={polled.data.paused} setPaused={(paused) => save({ paused })} />
    </>
  );
  return (
    <Page title={showName(id) || "Tenant"} subtitle="Tenant" actions={actions}>
      <Loaded from={polled}>
        {(tenant) => (
          <>
            {tenant.paused && <p class="notice warn">This tenant is paused, so none of its jobs start.</p>}
            <section class="card padded">
              <Facts
                look="figures"
                of={{
                  Weight: number(tenant.weight),
                  Running: runningOf(tenant),
                  Backlog: backlogOf(tenant),
                  "Recent usage": duration(tenant.recentUsageMs),
                }}
              />
            </section>
            <TenantForm tenant={tenant} save={save} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
