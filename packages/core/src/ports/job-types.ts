/** All the jobs of one name, in every tenant and queue. */
export interface JobType {
  name: string;
  paused: boolean;
  running: number;
}

export interface JobTypeStore {
  /** By name: every type that is paused or has a running job, and those of the newest jobs. */
  list(): Promise<JobType[]>;
  /** Once a pause has resolved, no round starts a job of the type. The type need not have had a job yet. */
  setPaused(name: string, paused: boolean): Promise<JobType>;
}
