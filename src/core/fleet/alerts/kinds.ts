// What an alert can be about. A channel is routed by these names.

export interface AlertKindSpec {
  severity: 'critical' | 'error' | 'warning' | 'info';
  /** Completes a title for several, as in "3 sites are down". */
  several: string;
  /** How many health intervals it waits for others of its kind, to share a message. Under 2. */
  groupIntervals: number;
  /** It happens at one moment, so it is never open and no recovery follows. */
  momentary?: true;
  /** One that is raised just as the last ends is news, and does not continue it. */
  eachIsNews?: true;
  /** A message has only the first of a site's alerts, whose detail covers the others. */
  oncePerSite?: true;
  /** It is too frequent for every channel, so only one that names it gets it. */
  onRequest?: true;
  /** Only a caller who may use this module sees it listed. */
  module?: string;
}

/** Every controller has had its turn after one interval and its jitter. */
export const ONE_ROUND = 1.2;

export const ALERT_KINDS = {
  // It takes several checks to confirm that a controller is down, and their jitter adds up.
  down: { severity: 'critical', several: 'sites are down', groupIntervals: 1.7 },
  degraded: {
    severity: 'warning',
    several: 'sites are degraded',
    groupIntervals: ONE_ROUND,
    oncePerSite: true,
  },
  rollout_halted: { severity: 'error', several: 'sites halted a rollout', groupIntervals: 0 },
  approval_pending: { severity: 'info', several: 'changes await approval', groupIntervals: 0 },
  config_changed: {
    severity: 'warning',
    several: 'sites had their configuration changed elsewhere',
    groupIntervals: ONE_ROUND,
    momentary: true,
  },
  security_finding: { severity: 'error', several: 'high security findings', groupIntervals: 0 },
  backup_failed: { severity: 'error', several: 'backups failed', groupIntervals: 0 },
  door_emergency: {
    severity: 'critical',
    several: 'lockdowns or evacuations',
    groupIntervals: 0,
    eachIsNews: true,
    module: 'access',
  },
  door_refused: {
    severity: 'info',
    several: 'refusals at doors',
    module: 'access',
    onRequest: true,
    groupIntervals: ONE_ROUND,
    momentary: true,
  },
} satisfies Record<string, AlertKindSpec>;

export type AlertKind = keyof typeof ALERT_KINDS;

export const specOfKind = (kind: string): AlertKindSpec => ALERT_KINDS[kind as AlertKind];
