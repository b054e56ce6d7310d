/**
 * Every round makes a new version of each share that it serves, and a unique index checks a new version against all
 * that are not yet removed. A held snapshot removes none. So the primary key, which logical replication needs, is one
 * that differs between versions, and it is the scheduler lock that keeps a tenant to one share in a lane.
 *
 * No submit uses this table, so the builds block none.
 */
export const shareVersions = `
alter table evenkeel.shares drop constraint shares_pkey, add primary key (changed_at, id);
create index shares_by_tenant on evenkeel.shares (tenant, queue, size);
`;
