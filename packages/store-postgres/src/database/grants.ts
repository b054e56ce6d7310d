import { messageOf } from "@evenkeel/core/kit";

/** What to grant, for PostgreSQL's `insufficient_privilege`. The error names the object, and never the privilege. */
export function grantRemedy(error: unknown, schema: string): string {
  const message = messageOf(error);
  const [, kind, name = ""] = /permission denied for (\w+) "?([\w-]+)/.exec(message) ?? [];
  const object = `"${schema}".${name}`;
  const run = (grant: string) => `Run: GRANT ${grant} TO <role>.`;
  if (kind === "table") return run(`${privilegesFor(error, name)} ON ${object}`);
  if (kind === "view") return run(`SELECT ON ${object}`);
  if (kind === "sequence") return run(`USAGE ON SEQUENCE ${object}`);
  if (kind === "function") return run(`EXECUTE ON FUNCTION ${name.startsWith("pg_") ? name : object}`);
  if (kind === "schema") return `${run(`USAGE ON SCHEMA "${name}"`)} ${asOwner}`;
  if (kind === "database") return `${run(`CREATE ON DATABASE "${name}"`)} ${asOwner}`;
  if (message.includes("must be owner")) return asOwner;
  if (message.includes("terminat"))
    return `Connect every server as the same role. Or else: ${run("pg_signal_backend")}`;
  return 'The role lacks a GRANT. See "Roles and grants" in the production guide.';
}

const asOwner = "Only the role that owns the schema can migrate it.";

/** An error inside a function quotes its statement, which shows what a role that only submits must have. */
function privilegesFor(error: unknown, table: string): string {
  const where = String(Reflect.get(Object(error), "where") ?? "");
  if (!where.includes("PL/pgSQL function")) return "SELECT, INSERT, UPDATE, DELETE";
  const needs = {
    INSERT: `insert into \\S+\\.${table}\\b`,
    UPDATE: `update \\S+\\.${table}\\b|for (key share|update)|do update`,
    DELETE: `delete from \\S+\\.${table}\\b`,
  };
  const found = Object.entries(needs).filter(([, pattern]) => new RegExp(pattern).test(where));
  return ["SELECT", ...found.map(([privilege]) => privilege)].join(", ");
}
