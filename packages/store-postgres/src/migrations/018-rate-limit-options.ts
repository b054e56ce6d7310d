import { defineJobOptions } from "./sql-options.js";

export const rateLimitOptions = `${defineJobOptions}

-- The test kit replaces this along with now_ms, so that a rate limit opens after exactly its period.
create function evenkeel.has_stopped_clock() returns boolean language sql stable as $$ select false $$;
`;
