import type { Heartbeat } from '../../platform/heartbeat.ts';
import type { RegistryFollower } from './follow.ts';
import type { JobParts, Jobs } from './jobs.ts';

/** The dependencies of both kinds of worker. */
export interface WorkerDeps extends JobParts {
  jobs: Jobs;
  follower: RegistryFollower;
  heartbeat: Heartbeat;
  /** Says that the worker has started. */
  announce: () => void;
}
