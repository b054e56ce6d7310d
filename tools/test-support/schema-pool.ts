import { uniqueName } from "./servers.js";

/** Runs one or more statements, and gives the rows of the last. */
export type RunSql = (text: string) => Promise<Record<string, string | null>[]>;

interface Schema {
  name: string;
  /** What `fingerprint` gave when the schema was as the migrations leave it. */
  shape: string | null | undefined;
  /** The statements that put its rows and sequences back. */
  refill: string;
}

/**
 * Migrating and dropping a schema costs PostgreSQL more than most tests do, so one that a test has finished with is
 * emptied for the next. It takes a new name, which cuts off whatever the test left running, and which tests use for
 * Redis keys. A schema that a test has altered, analyzed or filled with many rows is dropped.
 */
export function createSchemaPool(sql: RunSql) {
  const idle: Schema[] = [];
  const shapeOf = async (name: string) => (await sql(fingerprint(name)))[0]?.shape;
  const drop = (name: string) => sql(`drop schema if exists ${name} cascade`);

  async function recycle({ name: before, shape, refill }: Schema): Promise<void> {
    if (!shape || (await shapeOf(before)) !== shape) return void (await drop(before));
    const name = uniqueName("test");
    // A function's body is text, in which the schema's name does not follow a rename.
    const [functions] = await sql(`
      select string_agg(pg_get_functiondef(oid), ';') as text from pg_proc
      where pronamespace = '${before}'::regnamespace`);
    const rest = `${functions?.text}; ${refill}`.replaceAll(before, name);
    await sql(`
      set local check_function_bodies = off; set local session_replication_role = replica;
      alter schema ${before} rename to ${name}; ${rest}`);
    idle.push({ name, shape: await shapeOf(name), refill: refill.replaceAll(before, name) });
  }

  return {
    /** A name to migrate. Call `migrated` when that is done and before any other use, and `release` at the end. */
    take() {
      let schema = idle.pop();
      const name = schema?.name ?? uniqueName("test");
      return {
        name,
        async migrated() {
          schema ??= { name, shape: await shapeOf(name), refill: await refillOf(sql, name) };
        },
        // A role that may not turn off triggers, for one, goes without reuse.
        release: () => (schema ? recycle(schema).catch(() => drop(name)) : drop(name)),
      };
    },
    async close() {
      for (const { name } of idle.splice(0)) await drop(name);
    },
  };
}

/** Changes with any row of the catalog that describes the schema, and is null once a table has grown large. */
const fingerprint = (name: string) => `
  with relations as (select oid, xmin, relkind, reltuples from pg_class where relnamespace = '${name}'::regnamespace)
  select md5(string_agg(version, ' ' order by version)) as shape from (
    select concat(oid, ':', xmin, ':', reltuples) as version from relations where relkind <> 'i'
    union all select concat(oid, ':', xmin) from relations where relkind = 'i'
    union all select concat(a.attrelid, ':', a.xmin) from pg_attribute a join relations r on r.oid = a.attrelid
    union all select concat(t.oid, ':', t.xmin) from pg_trigger t join relations r on r.oid = t.tgrelid
    union all select concat(oid, ':', xmin) from pg_constraint where connamespace = '${name}'::regnamespace
    union all select concat(oid, ':', xmin) from pg_proc where pronamespace = '${name}'::regnamespace
    union all select concat(oid, ':', xmin) from pg_namespace where nspname = '${name}'
  ) as catalog
  having (select max(pg_relation_size(oid)) from relations where relkind = 'r') < 100000`;

async function refillOf(sql: RunSql, name: string): Promise<string> {
  const relations = await sql(`
    select format('%I.%I', '${name}', relname) as name, relkind::text as kind from pg_class
    where relnamespace = '${name}'::regnamespace and relkind in ('r', 'S')`);
  const statements = await sql(
    relations
      .map(({ name, kind }) =>
        kind === "S"
          ? `select format('select setval(%L, %s, %L)', '${name}', last_value, is_called) as text from ${name}`
          : `select 'delete from ${name}' || coalesce('; insert into ${name} overriding system value
               select * from json_populate_recordset(null::${name}, ' || quote_literal(json_agg(t)) || ')', '') as text
             from ${name} t`,
      )
      .join(" union all "),
  );
  // A copy of that row reads as a restored backup, after which event ids would not start at 1.
  const continuity = `delete from ${name}.continuity; insert into ${name}.continuity default values`;
  return [...statements.map(({ text }) => text), continuity].join(";");
}
