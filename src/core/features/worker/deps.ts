import type { Heartbeat } from '../../platform/heartbeat.ts';
import type { RegistryFollower } from './follow.ts';
import type { JobParts, Jobs } from './jobs.ts';

/** What both kinds of worker work with. */
export interface WorkerDeps extends JobParts {
  jobs: Jobs;
  follower: RegistryFollower;
  heartbeat: Heartbeat;
  /** Says that the worker has started. */
  announce: () => void;
}
