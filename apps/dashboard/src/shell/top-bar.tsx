import { useEffect, useRef } from "preact/hooks";
import { caller } from "../api/connection.js";
import { needsToken, token } from "../api/request.js";
import { isView, maySee, type ViewName, views } from "./access.js";
import { link } from "./route.js";
import { switchTheme, theme } from "./theme.js";
import { useWatched } from "./watched.js";

const sections = Object.entries(views).flatMap(([name, view]) =>
  "title" in view ? [{ name: name as ViewName, title: view.title }] : [],
);

export function TopBar({ view }: { view: string }) {
  const who = useWatched(caller);
  const hasToken = useWatched(token) !== "";
  const isDark = useWatched(theme) === "dark";
  const known = isView(view) ? views[view] : undefined;
  const current = known && "within" in known ? known.within : view;

  // On a phone the sections scroll sideways, and the current one may be out of sight.
  const nav = useRef<HTMLElement>(null);
  useEffect(() => {
    const item = nav.current?.querySelector<HTMLElement>("[aria-current=page]");
    if (item) nav.current?.scrollTo({ left: item.offsetLeft - (innerWidth - item.offsetWidth) / 2 });
  }, [current, who]);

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
      <nav ref={nav} aria-label="Sections">
        {sections
          .filter(({ name }) => maySee(name))
          .map(({ name, title }) => (
            <a key={name} href={link(name)} aria-current={name === current && "page"}>
              {title}
            </a>
          ))}
      </nav>
      <div class="actions">
        {hasToken && who && (
          <button type="button" class="quiet" title={`Signed in as ${who.role}`} onClick={signOut}>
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
