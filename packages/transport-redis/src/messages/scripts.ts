import type { Script } from "../redis/connection.js";

// In every script KEYS[1] is the unacknowledged hash and KEYS[2] its index. Only Redis's clock is read.
const now = `
local function now()
  local time = redis.call('TIME')
  return time[1] * 1000000 + time[2]
end`;

// The counts are spliced into the text, because cjson would round numbers and turn [] into {}. Redis does not
// undo a script that fails, so a message is always written to its new place before it leaves the old one.
const putBack = String.raw`
local function forget(tag)
  redis.call('HDEL', KEYS[1], tag)
  redis.call('ZREM', KEYS[2], tag)
end
local function putBack(tag, delivered, failed)
  local entry = redis.call('HGET', KEYS[1], tag)
  if not entry then
    redis.call('ZREM', KEYS[2], tag)
    return false
  end
  local cut = string.find(entry, '\0', 1, true)
  local text = string.sub(entry, cut + 1)
  local deliveries, failures, rest = string.match(text, '^{"evenkeel": ?%[(%d+), ?(%d+)%],()')
  rest = rest or string.match(text, '^[%s\239\187\191]*{()%s*"')
  if delivered and rest then
    text = string.format('{"evenkeel":[%d,%d],', (deliveries or 0) + 1, (failures or 0) + (failed and 1 or 0))
      .. string.gsub(string.sub(text, rest), '^("properties":{"delivery_info":{"redelivered":)false', '%1true')
  end
  if type(redis.pcall('RPUSH', string.sub(entry, 1, cut - 1), text)) == 'table' then return false end
  forget(tag)
  return true
end`;

/**
 * Settles finished deliveries and takes new ones, in one round trip.
 * KEYS[3] is the dead-letter list, and the rest are the queue's lists. ARGV holds how many to take, the stem of
 * their tags, how many to acknowledge, those tags, and then triples of a verb, a tag and a dead letter.
 */
export const exchange: Script = {
  name: "evenkeelExchange",
  lua: String.raw`${now}${putBack}
local want, stem, lastAck = tonumber(ARGV[1]), ARGV[2], 3 + ARGV[3]
if lastAck > 3 then
  redis.call('HDEL', KEYS[1], unpack(ARGV, 4, lastAck))
  redis.call('ZREM', KEYS[2], unpack(ARGV, 4, lastAck))
end
for i = lastAck + 1, #ARGV, 3 do
  local verb, tag = ARGV[i], ARGV[i + 1]
  if verb ~= 'dead' then
    putBack(tag, verb ~= 'unseen', verb == 'failed')
  elseif redis.call('HEXISTS', KEYS[1], tag) == 1 then
    redis.call('LPUSH', KEYS[3], ARGV[i + 2])
    forget(tag)
  end
end
-- A message that has been popped is lost if it cannot be recorded, so whatever may be denied comes first.
local taken, at = {}, string.format('%d', now())
if redis.acl_check_cmd
  and not (redis.acl_check_cmd('HSET', KEYS[1], '', '') and redis.acl_check_cmd('ZADD', KEYS[2], at, '')) then
  return redis.error_reply('NOPERM a consumer needs HSET and ZADD')
end
for k = 4, #KEYS do
  if #taken == want then break end
  local texts = redis.call('RPOP', KEYS[k], want - #taken)
  if texts then
    local entries, scores = {}, {}
    for i, text in ipairs(texts) do
      local tag = stem .. (1000 + #taken)
      taken[#taken + 1] = text
      entries[2 * i - 1], entries[2 * i] = tag, KEYS[k] .. '\0' .. text
      scores[2 * i - 1], scores[2 * i] = at, tag
    end
    redis.call('HSET', KEYS[1], unpack(entries))
    redis.call('ZADD', KEYS[2], unpack(scores))
  end
end
return taken`,
};

/** Restarts the timeouts of the tags in ARGV, and returns those that are gone. */
export const renew: Script = {
  name: "evenkeelRenew",
  lua: `${now}
local at, gone = string.format('%d', now()), {}
for _, tag in ipairs(ARGV) do
  if redis.call('HEXISTS', KEYS[1], tag) == 1 then
    redis.call('ZADD', KEYS[2], at, tag)
  else
    gone[#gone + 1] = tag
  end
end
return gone`,
};

/** Returns the cutoff for a timeout of ARGV[1] ms, or nothing when the mutex, KEYS[3], is held elsewhere. */
export const beginSweep: Script = {
  name: "evenkeelBeginSweep",
  lua: `${now}
local cutoff = now() - ARGV[1] * 1000
if redis.call('SET', KEYS[3], ARGV[2], 'NX', 'PX', ARGV[3]) then return string.format('%d', cutoff) end`,
};

/**
 * Looks at ARGV[3] tags up to the cutoff ARGV[1], past the first ARGV[2], and returns how many it saw and how many
 * it restored. A tag starts with its holder's timeout. The newest goes back first, which leaves the oldest in front.
 */
export const restoreDue: Script = {
  name: "evenkeelRestoreDue",
  lua: `${now}${putBack}
local at, restored = now(), 0
local due = redis.call('ZRANGEBYSCORE', KEYS[2], '-inf', ARGV[1], 'WITHSCORES', 'LIMIT', ARGV[2], ARGV[3])
for i = #due - 1, 1, -2 do
  local timeoutMs = string.match(due[i], '^%d+') or 0
  if due[i + 1] + timeoutMs * 1000 <= at and putBack(due[i], true, true) then restored = restored + 1 end
end
return { #due / 2, restored }`,
};

export const endSweep: Script = {
  name: "evenkeelEndSweep",
  lua: `if redis.call('GET', KEYS[3]) == ARGV[1] then redis.call('DEL', KEYS[3]) end`,
};
