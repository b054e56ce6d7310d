/** Which replica leads, and how the others reach it. */
export const leaders = `
-- A row is rewritten every second and is worth nothing after a crash. Unlogged, it costs no flush, and its secret
-- reaches no standby, archive or subscriber.
create unlogged table evenkeel.leaders (
  version text collate "C" primary key,
  id text not null,
  host text not null,
  urls text[] not null,
  secret text not null,
  fingerprint text,
  expires_at timestamptz not null
) with (fillfactor = 10, vacuum_truncate = false);
`;
