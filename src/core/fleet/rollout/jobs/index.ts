import type { Kind } from '../model.ts';
import type { Job } from './job.ts';
import { upgradeJob } from './upgrade.ts';
import { passphraseJob } from './wifi.ts';

export const JOBS: Record<Kind, Job> = {
  upgrade: upgradeJob,
  'rotate-wifi': passphraseJob,
  undo: passphraseJob,
};
