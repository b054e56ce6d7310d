const quietMs = 700;
const nearPx = 8;

let last: { event: MouseEvent; button: EventTarget | null } | undefined;

/** An action changes what is under the pointer, so the second half of a double click would hit something else. */
export function ignoreSecondPress(event: MouseEvent): void {
  last = { event, button: event.currentTarget };
}

addEventListener(
  "click",
  (event) => {
    if (!last || !event.isTrusted || event.timeStamp - last.event.timeStamp > quietMs) return;
    const { clientX, clientY } = last.event;
    // A key press has no place, and its `detail` is 0.
    const isNear = event.detail > 0 && Math.hypot(event.clientX - clientX, event.clientY - clientY) < nearPx;
    if (!isNear && event.target !== last.button) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
