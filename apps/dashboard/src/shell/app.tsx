import type { FunctionComponent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { needsToken, token } from "../api/request.js";
import { JobView } from "../jobs/job-view.js";
import { JobsView } from "../jobs/jobs-view.js";
import { QueuesView } from "../operations/queues-view.js";
import { SchedulesView } from "../operations/schedules-view.js";
import { WorkersView } from "../operations/workers-view.js";
import { Confirmation } from "../parts/confirm.js";
import { Empty, Page } from "../parts/page.js";
import { Toast } from "../parts/toast.js";
import { SharesView } from "../shares/shares-view.js";
import { TenantView } from "../tenants/tenant-view.js";
import { TenantsView } from "../tenants/tenants-view.js";
import { link, type Params, route } from "./route.js";
import { switchTheme, theme } from "./theme.js";
import { TokenPrompt } from "./token-prompt.js";
import { useWatched } from "./watched.js";

const views = new Map<string, FunctionComponent<{ params: Params }>>([
  ["shares", SharesView],
  ["jobs", JobsView],
  ["job", JobView],
  ["tenants", TenantsView],
  ["tenant", TenantView],
  ["queues", QueuesView],
  ["workers", WorkersView],
  ["schedules", SchedulesView],
]);
const sections = ["Shares", "Jobs", "Tenants", "Queues", "Workers", "Schedules"];

export function App() {
  const { view, params } = useWatched(route);
  const isLocked = useWatched(needsToken);
  const View = views.get(view) ?? NotFound;
  const main = useRef<HTMLElement>(null);
  const place = `${view} ${params.id}`;
  const shown = useRef(place);
  useEffect(() => {
    if (shown.current === place) return;
    shown.current = place;
    // The link that had the focus may be gone, and a screen reader should start at the new heading.
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place]);

  return (
    <>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <TopBar view={view} isLocked={isLocked} />
      <main ref={main} tabIndex={-1}>
        {isLocked ? <TokenPrompt /> : <View key={place} params={params} />}
      </main>
      <Confirmation />
      <Toast />
    </>
  );
}

function TopBar({ view, isLocked }: { view: string; isLocked: boolean }) {
  const hasToken = useWatched(token) !== "";
  const isDark = useWatched(theme) === "dark";
  function signOut() {
    token.set("");
    needsToken.set(true);
  }
  return (
    <header class="top">
      <span class="brand">
        <img src="icon.svg" alt="" width={24} height={24} />
        Evenkeel
      </span>
      <nav aria-label="Sections">
        {sections.map((title) => {
          const name = title.toLowerCase();
          return (
            <a key={name} href={link(name)} aria-current={[view, `${view}s`].includes(name) && "page"}>
              {title}
            </a>
          );
        })}
      </nav>
      <div class="actions">
        {hasToken && !isLocked && (
          <button type="button" class="quiet" onClick={signOut}>
            Sign out
          </button>
        )}
        <button type="button" class="quiet" onClick={switchTheme}>
          {isDark ? "Light theme" : "Dark theme"}
        </button>
      </div>
    </header>
  );
}

function NotFound() {
  return (
    <Page title="No such page">
      <section class="card">
        <Empty title="This address leads nowhere">
          <a href={link("shares")}>Go to the shares</a>
        </Empty>
      </section>
    </Page>
  );
}
