import type { Tenant } from "@evenkeel/core";
import { useRead } from "../api/use-read.js";
import { NameLink } from "../parts/values.js";
import type { ViewName } from "../shell/access.js";
import { type Params, queryOf } from "../shell/route.js";

/** For a list that is empty: the tenants that its filter may have meant. A filter itself never guesses. */
export function NearTenants({ view, params }: { view: ViewName; params: Params }) {
  const { tenant } = params;
  const search = tenant ? `overview/tenants${queryOf({ search: tenant, limit: "3" })}` : null;
  const ids =
    useRead<{ tenants: Tenant[] }>(search, { everyMs: 60_000 }).data?.tenants.map(({ id }) => id) ?? [];
  if (ids.length === 0 || ids.includes(tenant ?? "")) return null;
  return (
    <>
      Did you mean{" "}
      {ids.map((id, index) => (
        <span key={id}>
          {index > 0 && " or "}
          <NameLink of={id} to={view} params={{ ...params, tenant: id, after: undefined }} />
        </span>
      ))}
      ?
    </>
  );
}
