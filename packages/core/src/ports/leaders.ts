/** A replica that offers to run the other replicas' rounds, and what they need to reach it. */
export interface Leader {
  /** Its id in the list of processes. */
  id: string;
  /** Its machine's name, which tells whether a loopback address can mean it. */
  host: string;
  /** Where its gRPC port may be reached, in the order to try them. */
  urls: string[];
  /** What it asks of the replicas that call it. It belongs in no listing and no log. */
  secret: string;
  /** The SHA-256 fingerprint of its port's certificate. Null without TLS. */
  fingerprint: string | null;
}

/**
 * Which replica leads. This is only a hint: any replica may run a round at any time. Replicas meet only those that
 * give the same `version` and whose stores have the same migrations, so each release has its own leader.
 */
export interface LeaderStore {
  /** Null when nobody leads, or the leader's term has run out. */
  get(version: string): Promise<Leader | null>;
  /** Starts or renews the candidate's term. False, with no change, during another's term. */
  claim(version: string, candidate: Leader, termMs: number): Promise<boolean>;
  /** Ends this replica's term, if it has one. */
  release(id: string): Promise<void>;
}
