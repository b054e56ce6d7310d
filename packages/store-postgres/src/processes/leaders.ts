import type { Leader, LeaderStore } from "@evenkeel/core";
import { listOf } from "../database/arrays.js";
import { type Database, statement } from "../database/database.js";
import { writerVersion } from "../migrations/migrations.js";

export function createLeaders(database: Database): LeaderStore {
  const withSchema = (version: string) => `${version}, schema ${writerVersion}`;
  return {
    get: async (version) => (await database.query(get, [withSchema(version)]))[0] ?? null,
    async claim(version, { id, host, urls, secret, fingerprint }, termMs) {
      const values = [withSchema(version), id, host, listOf(urls), secret, fingerprint, termMs];
      return (await database.query(claim, values)).length > 0;
    },
    release: async (id) => void (await database.query(release, [id])),
  };
}

// Terms follow the server's own clock. A test that moves the schema's clock to age its jobs deposes nobody.
const get = statement<Leader>(`
  select id, host, to_json(urls) as urls, secret, fingerprint
  from evenkeel.leaders where version = $1 and expires_at > clock_timestamp()`);

// A killed leader of another release has no successor to overwrite its row, so any claim removes that.
const claim = statement<{ id: string }>(`
  with forgotten as (
    delete from evenkeel.leaders where version in (
      select version from evenkeel.leaders
      where version <> $1 and expires_at < clock_timestamp() - interval '1 hour' for update skip locked
    )
  )
  insert into evenkeel.leaders as held (version, id, host, urls, secret, fingerprint, expires_at)
  values ($1, $2, $3, $4::text::text[], $5, $6, clock_timestamp() + $7::float8 * interval '1 millisecond')
  on conflict (version) do update set
    id = excluded.id, host = excluded.host, urls = excluded.urls, secret = excluded.secret,
    fingerprint = excluded.fingerprint, expires_at = excluded.expires_at
  where held.id = excluded.id or held.expires_at <= clock_timestamp()
  returning id`);

const release = statement("delete from evenkeel.leaders where id = $1");
