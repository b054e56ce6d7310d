/** What a round needs in order to plan from memory, and to find out cheaply whether that memory held. */
export const rounds = `
-- Fails the transaction, so that the statements which were sent behind it without waiting are skipped.
create function evenkeel.expect(holds boolean, otherwise text) returns void language plpgsql as $$
begin
  if holds is not true then
    raise 'Evenkeel will plan this round again: %', otherwise using errcode = 'KE010';
  end if;
end $$;

-- A tenant may have used thousands of queues, and a round loads only those of its shares that have jobs.
create index shares_with_jobs on evenkeel.shares (tenant) where backlog > 0 or running > 0;
`;
