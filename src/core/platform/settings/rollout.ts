import { duration } from '../../util/values.ts';
import { setting } from './settings.ts';

export const ROLLOUT_LEASE = setting(
  'UNIFI_ROLLOUT_LEASE',
  duration,
  '20s',
  'How long after its last heartbeat a rollout counts as running, rather than interrupted.',
);
export const ROLLOUT_SETTLE = setting(
  'UNIFI_ROLLOUT_SETTLE',
  duration,
  '60s',
  'How long a step whose reply was lost must show no effect before it counts as never sent.',
);
