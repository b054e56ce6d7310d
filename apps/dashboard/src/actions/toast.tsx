import { useEffect } from "preact/hooks";
import type { Tone } from "../parts/tone.js";
import { useWatched, watched } from "../shell/watched.js";

const shown = watched<{ text: string; tone: Tone } | null>(null);

export function announce(news: string | { text: string; tone: Tone }): void {
  shown.set(typeof news === "string" ? { text: news, tone: "good" } : news);
}

export function Toast() {
  const toast = useWatched(shown);
  useEffect(() => {
    // Anything but plain success stays until it is dismissed.
    if (toast?.tone !== "good") return;
    const timer = setTimeout(() => shown.set(null), 6_000);
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <div aria-live="polite">
      {toast && (
        <div class={`toast notice ${toast.tone}`}>
          <span>{toast.text}</span>
          <button type="button" class="quiet" onClick={() => shown.set(null)}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}
