import { expect, it } from "vitest";
import { gather, later } from "./gather.js";

function open(answer = (items) => items) {
  const batches = [];
  async function send(items) {
    batches.push(items);
    return answer(items);
  }
  return { batches, ask: gather({ send, most: 3, isEveryones: (error) => error === "outage" }) };
}

it("sends the first calls at once, and the latest caller does not wait for the crowd before it", async () => {
  const { batches, ask } = open();
  const items = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
  const answers = Promise.all(items.map(ask));
  expect(batches).toEqual([[1], [2]]);
  expect(await answers).toEqual(items);
  expect(batches.slice(2, 4)).toEqual([
    [3, 4, 5],
    [10, 9, 8],
  ]);
});

it("sends again the items that a batch did not get to", async () => {
  const { ask } = open((items) => items.map((item, index) => (index === 0 ? item : later)));
  const items = [1, 2, 3, 4, 5, 6, 7];
  expect(await Promise.all(items.map(ask))).toEqual(items);
});

it.each([
  ["bad item", [1, 2, 3, "bad item", 5]],
  ["outage", [1, 2, "outage", "outage", "outage"]],
])("fails only those whom the error concerns (%s)", async (error, expected) => {
  const { ask } = open((items) => (items.includes(4) ? Promise.reject(error) : items));
  expect(await Promise.all([1, 2, 3, 4, 5].map((item) => ask(item).catch((thrown) => thrown)))).toEqual(
    expected,
  );
});
