import type { FunctionComponent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Confirmation } from "../actions/confirmation.js";
import { Toast } from "../actions/toast.js";
import { caller, outage } from "../api/connection.js";
import { needsToken } from "../api/request.js";
import { JobTypesView } from "../jobs/job-types-view.js";
import { JobView } from "../jobs/job-view.js";
import { JobsView } from "../jobs/jobs-view.js";
import { KeyView } from "../keys/key-view.js";
import { KeysView } from "../keys/keys-view.js";
import { QueuesView } from "../operations/queues-view.js";
import { WorkersView } from "../operations/workers-view.js";
import { OverviewView } from "../overview/overview-view.js";
import { Empty, Loading, Page } from "../parts/page.js";
import { Link } from "../parts/values.js";
import { ScheduleView } from "../schedules/schedule-view.js";
import { SchedulesView } from "../schedules/schedules-view.js";
import { SharesView } from "../shares/shares-view.js";
import { TenantView } from "../tenants/tenant-view.js";
import { TenantsView } from "../tenants/tenants-view.js";
import { TiersView, TierView } from "../tiers/tiers-view.js";
import { UsageView } from "../usage/usage-view.js";
import { homeView, isView, maySee, type ViewName } from "./access.js";
import { type Params, route } from "./route.js";
import { TokenPrompt } from "./token-prompt.js";
import { TopBar } from "./top-bar.js";
import { useWatched } from "./watched.js";
import "./scroll.js";

const components: Record<ViewName, FunctionComponent<{ params: Params }>> = {
  overview: OverviewView,
  shares: SharesView,
  jobs: JobsView,
  job: JobView,
  "job-types": JobTypesView,
  tenants: TenantsView,
  tenant: TenantView,
  tiers: TiersView,
  tier: TierView,
  queues: QueuesView,
  workers: WorkersView,
  keys: KeysView,
  key: KeyView,
  schedules: SchedulesView,
  schedule: ScheduleView,
  usage: UsageView,
};

export function App() {
  const { view: asked, params } = useWatched(route);
  const isLocked = useWatched(needsToken);
  const who = useWatched(caller);
  const trouble = useWatched(outage);
  const view = asked || homeView();
  const main = useRef<HTMLElement>(null);
  // A view keeps its state over a change of filter, but not when it turns to another thing.
  const place = JSON.stringify([asked, params.id, params.id && [params.tenant, params.kind]]);
  const shown = useRef(place);
  useEffect(() => {
    if (shown.current === place) return;
    shown.current = place;
    // The link that had the focus may be gone, and a screen reader should start at the new heading.
    main.current?.focus({ preventScroll: true });
  }, [place]);

  return (
    <>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <TopBar view={view} />
      {trouble && !isLocked && (
        <p role="alert" class="notice bad outage">
          <span>
            <strong>{trouble}</strong> {who && "What is shown may be out of date."} Trying again…
          </span>
        </p>
      )}
      <main ref={main} tabIndex={-1}>
        {isLocked ? (
          <TokenPrompt />
        ) : who ? (
          <View key={place} view={view} params={params} />
        ) : (
          !trouble && <Loading />
        )}
      </main>
      <Confirmation />
      <Toast />
    </>
  );
}

function View({ view, params }: { view: string; params: Params }) {
  if (!isView(view)) return <DeadEnd title="No such page" text="This address leads nowhere" />;
  if (!maySee(view))
    return (
      <DeadEnd
        title="For admins"
        text="This view shows the whole system, which a client token does not see"
      />
    );
  const Component = components[view];
  return <Component params={params} />;
}

function DeadEnd({ title, text }: { title: string; text: string }) {
  return (
    <Page title={title}>
      <section class="card">
        <Empty title={text}>
          <Link to={homeView()}>Go to the {homeView()}</Link>
        </Empty>
      </section>
    </Page>
  );
}
