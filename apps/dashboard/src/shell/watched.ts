import { useEffect, useState } from "preact/hooks";

export interface Watched<T> {
  get(): T;
  set(value: T): void;
  watch(listener: (value: T) => void): () => void;
}

/** A value that lives outside any component. */
export function watched<T>(initial: T): Watched<T> {
  let current = initial;
  const listeners = new Set<(value: T) => void>();
  return {
    get: () => current,
    set(value) {
      current = value;
      for (const listener of listeners) listener(value);
    },
    watch(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

export function useWatched<T>(source: Watched<T>): T {
  const [value, setValue] = useState(source.get);
  useEffect(() => {
    // It may have changed between the render and this effect.
    setValue(source.get());
    return source.watch(setValue);
  }, [source]);
  return value;
}

/** Text that outlasts a reload, where the browser allows storage. */
export function remembered(storage: "localStorage" | "sessionStorage", key: string): Watched<string> {
  const text = watched("");
  try {
    text.set(window[storage].getItem(key) ?? "");
    text.watch((value) => window[storage].setItem(key, value));
  } catch {
    // With storage blocked, it lasts as long as the page.
  }
  return text;
}
