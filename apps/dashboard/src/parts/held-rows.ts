import { useEffect, useRef, useState } from "preact/hooks";

// A finger leaves at the end of each tap, and may be on its way to the next.
const lingerMs = 1_500;

/**
 * Keeps rows in their places while the pointer or the keyboard is among them, so that nobody acts on a row that has
 * just slid there. A row that has left the list stays, marked as gone, and new ones join at the end.
 */
export function useHeldRows<Row>(rows: readonly Row[], keyOf: (row: Row) => string) {
  const shown = useRef<{ key: string; row: Row; isGone: boolean }[]>([]);
  const [isHeld, setHeld] = useState(false);
  const timer = useRef<number>();
  useEffect(() => () => clearTimeout(timer.current), []);

  const fresh = new Map(rows.map((row) => [keyOf(row), row]));
  const kept = (isHeld ? shown.current : []).map(({ key, row }) => ({
    key,
    row: fresh.get(key) ?? row,
    isGone: !fresh.delete(key),
  }));
  const added = [...fresh].map(([key, row]) => ({ key, row, isGone: false }));
  shown.current = [...kept, ...added].slice(0, Math.max(kept.length, 2 * rows.length));

  function hold() {
    clearTimeout(timer.current);
    setHeld(true);
  }
  function release({ currentTarget }: Event) {
    const isInUse = () =>
      (currentTarget as Element).querySelector(":focus-visible") !== null || isPointedAt.current;
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => setHeld(isInUse()), lingerMs);
  }
  const isPointedAt = useRef(false);
  const listeners = {
    onPointerMove: enter,
    onPointerDown: enter,
    onPointerLeave(event: Event) {
      isPointedAt.current = false;
      release(event);
    },
    onFocusIn: hold,
    onFocusOut: release,
  };
  function enter() {
    isPointedAt.current = true;
    hold();
  }
  return { shown: shown.current, listeners };
}
