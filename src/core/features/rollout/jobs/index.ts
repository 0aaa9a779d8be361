import type { Kind } from '../model.ts';
import type { RolloutJob } from './job.ts';
import { upgradeJob } from './upgrade.ts';
import { passphraseJob } from './wifi.ts';

export const JOBS: Record<Kind, RolloutJob> = {
  upgrade: upgradeJob,
  'rotate-wifi': passphraseJob,
  undo: passphraseJob,
};
