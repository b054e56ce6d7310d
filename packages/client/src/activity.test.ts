import { getEventListeners } from "node:events";
import { expect, test } from "vitest";
import { Activity } from "./activity.js";

test("many waits on one signal add one listener to it, and all end with its reason", () => {
  const activity = new Activity();
  const caller = new AbortController();
  const listeners = () => getEventListeners(caller.signal, "abort").length;
  activity.wait(caller.signal).abort();
  expect(listeners()).toBe(0);

  const [finished, ...waits] = Array.from({ length: 50 }, () => activity.wait(caller.signal));
  finished.abort();
  expect(listeners()).toBe(1);
  caller.abort("gone");
  waits.push(activity.wait(caller.signal));
  expect(waits.map(({ signal }) => signal.reason)).toEqual(Array(50).fill("gone"));
  expect(listeners()).toBe(0);
});
