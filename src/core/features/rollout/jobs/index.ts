import type { RolloutKind, StepChange } from '../model.ts';
import { changeJob } from './change.ts';
import type { AnyJob } from './job.ts';
import { storedPassphraseJob } from './stored-passphrase.ts';
import { upgradeJob } from './upgrade.ts';

export function jobFor(kind: RolloutKind, { call }: StepChange): AnyJob {
  if (call) return changeJob;
  return kind === 'upgrade' ? upgradeJob : storedPassphraseJob;
}
