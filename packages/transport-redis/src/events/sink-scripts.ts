import type { Script } from "../redis/connection.js";

export const eventIdHeader = "x-event-id";

/**
 * Appends events to the list KEYS[2], and moves the mark KEYS[1] with them. The mark shares the list's fate, so one
 * that is behind the relay shows a loss. Checking it here leaves no moment in which a restart could go unseen.
 * ARGV holds the cursor up to which all is consumed, the cursors before and after, the longest list, and the events.
 */
export const append: Script = {
  name: "evenkeelAppend",
  lua: `
local mark = redis.call('GET', KEYS[1]) or '0'
if math.max(tonumber(mark) or 0, tonumber(ARGV[1])) < tonumber(ARGV[2]) then return { 'lost', mark } end
if #ARGV > 4 then
  if redis.call('LLEN', KEYS[2]) >= tonumber(ARGV[4]) then return { 'full', mark } end
  for first = 5, #ARGV, 1000 do redis.call('LPUSH', KEYS[2], unpack(ARGV, first, math.min(first + 999, #ARGV))) end
end
if mark ~= ARGV[3] then redis.call('SET', KEYS[1], ARGV[3]) end
return { 'sent', ARGV[3] }`,
};

/**
 * Returns the cursor up to which every event has been acknowledged: the mark, or just short of the oldest event in
 * the list KEYS[2] or in either unacknowledged hash. Requeues put events out of order, so it must look at all of
 * them, and it returns nothing when there are more than ARGV[1].
 */
export const consumedThrough: Script = {
  name: "evenkeelConsumedThrough",
  lua: `
local through = tonumber(redis.call('GET', KEYS[1]))
local count = redis.call('LLEN', KEYS[2]) + redis.call('HLEN', KEYS[3]) + redis.call('HLEN', KEYS[4])
if not through or count > tonumber(ARGV[1]) then return nil end
for _, texts in ipairs({ redis.call('LRANGE', KEYS[2], 0, -1), redis.call('HVALS', KEYS[3]), redis.call('HVALS', KEYS[4]) }) do
  for _, text in ipairs(texts) do
    local _, last = string.find(text, '"${eventIdHeader}":', 1, true)
    local id = last and string.match(text, '^ ?"(%d+)"', last + 1)
    if id then through = math.min(through, id - 1) end
  end
end
return string.format('%d', through)`,
};
