import { defineJobOptions } from "./sql-options.js";

/** Long jobs that give way. Rounds neither read nor write these tables. */
export const givingWay = `${defineJobOptions}

-- An attempt that its worker has offered. One that was asked to stop at once stays until its job ends, to be counted.
create table evenkeel.offers (
  job_id uuid not null,
  attempt integer not null,
  worker_id text collate "C" not null,
  session integer not null,
  weighs_queues boolean not null,
  at_once boolean not null,
  at_step boolean not null,
  asked text check (asked in ('at_once', 'at_step')),
  asked_at float8,
  -- How many attempts its worker had then. While it has fewer, a slot is on its way to the waiter.
  held_when_asked integer,
  ended_at float8,
  primary key (job_id, attempt)
) with (autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false);

-- Whoever writes offers locks this row. Each change of the requests raises the version, so that of two replicas which
-- decided at once, only one is heard.
create table evenkeel.offers_state (
  id integer primary key check (id = 1),
  version bigint not null
) with (fillfactor = 10);
insert into evenkeel.offers_state values (1, 0);
`;
