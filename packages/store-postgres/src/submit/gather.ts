import { sqlState } from "../database/database.js";
import type { Answer, Batch } from "./batch.js";

interface Waiting {
  batch: Batch;
  settle(answer: Answer | Promise<Answer>): void;
}

const mostInFlight = 2;
const mostJobs = 500;
const smallJobs = 50;
const smallBytes = 16 * 1024;
const slowMs = 50;

/**
 * Small submits that come while others are on their way share the next statement and its commit. None waits
 * for company, and whatever is odd about one of them sends each on alone, so none can fail another.
 */
export function gatherSubmits(
  send: (batch: Batch) => Promise<Answer>,
  sendAlone: (batch: Batch) => Promise<Answer>,
) {
  const waiting: Waiting[] = [];
  const running = new Set<Promise<unknown>>();
  let inFlight = 0;

  async function sendTogether(group: Waiting[]): Promise<void> {
    const jobs = group.flatMap(({ batch }) => batch.jobs);
    const together = send({ jobs, ids: group.flatMap(({ batch }) => batch.ids), repeatable: false });
    const apart = await together.then(
      ({ refused, stored }) => refused !== undefined || stored !== undefined,
      // The server refused the statement, so nothing of it is stored. Any other failure is everyone's.
      (error) => /^(2[23]|40|5[45])/.test(sqlState(error) ?? ""),
    );
    const answers = group.map(({ batch, settle }) => {
      const answer = apart ? sendAlone(batch) : together;
      settle(answer);
      return answer;
    });
    await Promise.allSettled(answers);
  }

  function pump(): void {
    while (inFlight < mostInFlight && waiting.length > 0) {
      let jobs = 0;
      const fits = waiting.findIndex(({ batch }) => {
        jobs += batch.jobs.length;
        return jobs > mostJobs;
      });
      start(waiting.splice(0, fits < 0 ? waiting.length : fits));
    }
  }

  function start(group: Waiting[]): void {
    const [first] = group;
    let counted = true;
    const makeRoom = () => {
      if (!counted) return;
      counted = false;
      inFlight--;
      pump();
    };
    inFlight++;
    // A statement that is stuck, or a distant server, must not leave the rest of the pool idle.
    const slow = setTimeout(makeRoom, slowMs);
    const alone = first && group.length === 1 ? sendAlone(first.batch) : undefined;
    if (alone) first?.settle(alone);
    const done = () => {
      clearTimeout(slow);
      running.delete(sent);
      makeRoom();
    };
    const sent: Promise<void> = (alone ?? sendTogether(group)).then(done, done);
    running.add(sent);
  }

  return {
    send(batch: Batch): Promise<Answer> {
      const { jobs } = batch;
      if (
        jobs.length > smallJobs ||
        jobs.reduce((sum, job) => sum + (job.input?.length ?? 0), 0) > smallBytes
      ) {
        return sendAlone(batch);
      }
      return new Promise((settle) => {
        waiting.push({ batch, settle });
        pump();
      });
    },
    async drain(): Promise<void> {
      while (running.size > 0) await Promise.all(running);
    },
  };
}
