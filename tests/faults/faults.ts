import { setTimeout as sleep } from "node:timers/promises";
import { type TcpProxy, until } from "@evenkeel/test-support/servers";
import { type Cluster, leaseMs } from "./cluster.js";
import type { Load } from "./load.js";
import { freezeLockHolder } from "./lock-holder.js";
import { killPrefetchHolder } from "./prefetch-holder.js";
import type { Random } from "./random.js";

export interface Fault {
  name: string;
  /** Settles when the fault is over. It leaves a process that it ended for the caller to start again. */
  inflict(cluster: Cluster, load: Load): Promise<unknown>;
}

/** `count` faults, dealt from shuffled decks that each hold every kind once. */
export function planFaults(random: Random, count: number): Fault[] {
  const plan: Fault[] = [];
  while (plan.length < count) plan.push(...random.shuffle(deck).map((draw) => draw(random)));
  return plan.slice(0, count);
}

type Draw = (random: Random) => Fault;

/** Either shorter than a worker's patience, or longer than a lease. */
const drawMs = ({ chance, between }: Random) =>
  chance(0.35) ? between(300, 1_800) : between(leaseMs, leaseMs + 1_200);

const drawIsolation = ({ pick }: Random) => pick(["process", "none"]);

/** Of the workers of one kind, the one with the most to lose. */
async function busiest({ workers, store }: Cluster, isolation: string) {
  const listed = await store.processes.list();
  const running = ({ process }) => listed.find(({ pid }) => pid === process.pid)?.running ?? 0;
  return workers
    .filter((worker) => worker.isolation === isolation)
    .sort((a, b) => running(b) - running(a))[0];
}

const endWorker =
  (signal: "SIGKILL" | "SIGTERM"): Draw =>
  (random) => {
    const isolation = drawIsolation(random);
    return {
      name: `${signal} to a worker (isolation ${isolation})`,
      inflict: async (cluster) => (await busiest(cluster, isolation)).process.end(signal),
    };
  };

const freezeWorker: Draw = (random) => {
  const [isolation, ms] = [drawIsolation(random), random.between(leaseMs - 700, leaseMs + 1_200)];
  return {
    name: `freeze a worker (isolation ${isolation}) for ${ms} ms`,
    inflict: async (cluster) => (await busiest(cluster, isolation)).process.frozen(() => sleep(ms)),
  };
};

const killPrefetcher: Draw = (random) => {
  const isolation = drawIsolation(random);
  const isChosen = (worker) => worker.prefetches && worker.isolation === isolation;
  return {
    name: `SIGKILL to a worker (isolation ${isolation}) that holds prefetched jobs`,
    inflict: (cluster, load) => killPrefetchHolder(cluster, load, cluster.workers.find(isChosen)),
  };
};

/** A replica by its role, which is known only when the fault begins. */
type Role = (random: Random) => {
  name: string;
  find(cluster: Cluster): Promise<Cluster["replicas"][number]>;
};

const theLeader: Role = () => ({ name: "the leader", find: (cluster) => cluster.leader() });

const aFollower: Role = ({ between }) => {
  const index = between(0, 1);
  return {
    name: "a follower",
    async find(cluster) {
      const leader = await cluster.leader();
      return cluster.replicas.filter((replica) => replica !== leader)[index];
    },
  };
};

const killReplica =
  (role: Role): Draw =>
  (random) => {
    const { name, find } = role(random);
    return {
      name: `SIGKILL to ${name}`,
      inflict: async (cluster) => (await find(cluster)).process.end("SIGKILL"),
    };
  };

const freezeReplica =
  (role: Role): Draw =>
  (random) => {
    const [{ name, find }, ms] = [role(random), drawMs(random)];
    return {
      name: `freeze ${name} for ${ms} ms`,
      inflict: async (cluster) => (await find(cluster)).process.frozen(() => sleep(ms)),
    };
  };

const freezeHolder: Draw = ({ between }) => {
  const index = between(0, 2);
  return {
    name: `freeze replica-${index} while it holds the scheduler lock`,
    inflict: (cluster) => freezeLockHolder(cluster, cluster.replicas[index]),
  };
};

const crashPostgres: Draw = (random) => {
  const ms = drawMs(random);
  return {
    name: `stop PostgreSQL with no checkpoint for ${ms} ms`,
    async inflict({ postgres }) {
      await postgres.halt({ immediate: true });
      await sleep(ms);
      await postgres.start();
    },
  };
};

const restartRedis: Draw = ({ chance, between }) => {
  const [empty, ms] = [chance(0.6), between(0, 1_500)];
  return {
    name: `stop Redis for ${ms} ms${empty ? ", and empty it" : ""}`,
    async inflict({ redis }) {
      await redis.halt({ empty });
      await sleep(ms);
      await redis.start();
    },
  };
};

const dropReplies: Draw = () => ({
  name: "drop the replies to commits and submits",
  async inflict({ replicas }) {
    const traps = replicas.flatMap(({ databaseLink, clientLink }) => [
      ...["commit\0", "commit\0", "request-"].map((text) => databaseLink.dropReplyTo(text)),
      clientLink.dropReplyTo("request-"),
    ]);
    let left = traps.length;
    for (const trap of traps) trap.then(() => left--);
    await until(() => left === 0, { message: () => `${left} replies were never asked for` });
  },
});

const breakages = {
  cut: (link: TcpProxy) => link.cut(),
  silence: (link: TcpProxy) => link.drop("both"),
  "silence upstream": (link: TcpProxy) => link.drop("up"),
  "silence downstream": (link: TcpProxy) => link.drop("down"),
  delay: (link: TcpProxy) => link.delay(150),
  "delay upstream": (link: TcpProxy) => link.delay(700, "up"),
  "delay downstream": (link: TcpProxy) => link.delay(700, "down"),
};

const partitions = Object.keys(breakages).filter((how) => !how.startsWith("delay"));

function breakLinks(
  random: Random,
  what: string,
  find: (cluster: Cluster) => TcpProxy[] | Promise<TcpProxy[]>,
  ways = Object.keys(breakages),
): Fault {
  const [how, ms] = [random.pick(ways), drawMs(random)];
  return {
    name: `${how} ${what} for ${ms} ms`,
    async inflict(cluster) {
      const links = await find(cluster);
      links.forEach(breakages[how]);
      await sleep(ms);
      for (const link of links) link.heal();
    },
  };
}

/** Breaks one kind of link, for one of its owners or for several. */
const someLinks =
  (kind: string, owners: number[], find: (cluster: Cluster, index: number) => TcpProxy): Draw =>
  (random) => {
    const some = random.shuffle(owners).slice(0, random.between(1, owners.length));
    return breakLinks(random, `${kind} ${some.join("+")}`, (cluster) =>
      some.map((index) => find(cluster, index)),
    );
  };

const workerLinks = someLinks("worker links", [0, 1, 2, 3, 4], ({ workers }, i) => workers[i].link);
const databaseLinks = someLinks("database links", [0, 1, 2], ({ replicas }, i) => replicas[i].databaseLink);
const clientLinks = someLinks("client links", [0, 1, 2], ({ replicas }, i) => replicas[i].clientLink);
const redisLink: Draw = (random) => breakLinks(random, "the Redis link", (cluster) => [cluster.redisLink]);

const cutOffLeader =
  (from: string, link: "databaseLink" | "followerLink"): Draw =>
  (random) =>
    breakLinks(
      random,
      `the leader's link to ${from}`,
      async ({ leader }) => [(await leader())[link]],
      partitions,
    );

const together =
  (draw: Draw, others: Draw[]): Draw =>
  (random) => {
    const faults = [draw(random), random.pick(others)(random)];
    return {
      name: faults.map(({ name }) => name).join(", and "),
      inflict: (...target) => Promise.all(faults.map((fault) => fault.inflict(...target))),
    };
  };

const deck: Draw[] = [
  endWorker("SIGKILL"),
  killPrefetcher,
  freezeWorker,
  killReplica(theLeader),
  freezeReplica(theLeader),
  cutOffLeader("the database", "databaseLink"),
  cutOffLeader("its followers", "followerLink"),
  freezeHolder,
  crashPostgres,
  dropReplies,
  workerLinks,
  databaseLinks,
  (random) => random.pick([killReplica, freezeReplica])(aFollower)(random),
  together(restartRedis, [endWorker("SIGTERM"), killReplica(aFollower), workerLinks]),
  together(clientLinks, [redisLink, databaseLinks, crashPostgres, freezeWorker]),
];

export const faultKinds = deck.length;
