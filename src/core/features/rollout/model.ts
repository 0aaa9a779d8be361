// A rollout is waves of sites, and a site is stages of steps. Each step is one call of a tool.
import type { Channel, Principal } from '../../auth/principal.ts';
import { placeTitle } from '../../fleet/place-title.ts';
import type { Tier } from '../../platform/roles.ts';
import type { PlaceKey } from '../../platform/store/tables/history.ts';
import type { RolloutTables } from '../../platform/store/tables/rollouts.ts';
import type { FieldChange } from '../../tool/diff.ts';
import type { PreviewStep } from '../../tool/plan.ts';
import type { ErrorCode } from '../../util/errors.ts';
import type { HealthFinding } from '../monitoring/health/judge.ts';

export type RolloutRow = RolloutTables['rollouts'];
export type StepRow = RolloutTables['rollout_steps'];
export type RolloutKind = RolloutRow['kind'];

/** What was confirmed, beside the steps. Rollouts stored by 0.1.0 have none of the optional ones. */
export interface RolloutOptions {
  title: string;
  soak_seconds: number;
  max_failures: number;
  window: string | null;
  /** A zone's name, or `site` for each site's own. */
  timezone: string | null;
  /** How many steps of one stage run together. */
  at_once: number;
  /** How long a step that was sent has to take effect. */
  wait_timeout_seconds: number;
  /** The default is `halt`. */
  on_failure?: 'revert' | 'halt';
  /** The tier that the caller's role must allow at each step. The default is `destructive`. */
  tier?: Tier;
  /** When a worker is to start it, in ISO 8601. */
  at?: string | undefined;
  /** The file that holds the new passphrases. */
  out?: string;
  /** The folder into which each console is backed up when its turn comes. */
  backup?: string;
  backup_manifest?: string;
  /** A token must be allowed this module to see the rollout. */
  opt_in_module?: string | undefined;
  /** The id of the rollout that this one reverses. */
  undoes?: string;
}

/** Whose role and labels the steps are made with. */
export interface Initiator {
  principal: Principal;
  door: Channel;
}

/** What is kept in the clear about a step's planned call. The call itself is encrypted. */
interface CallFacts {
  id: string;
  tool: string;
  dependsOn: string[];
  reversible: boolean;
  /** Redacted, with names in place of ids. */
  diff: FieldChange[];
  /** A hash of the changes that were shown, for a call whose every change has a diff. */
  shown?: string | undefined;
  /** Whether its plan warned that clients would drop. */
  dropsClients: boolean;
}

export interface StepChange<Data = unknown> {
  /** The object that it changes. */
  name: string;
  /** In the imperative. */
  summary: string;
  /** What its job needs. Never a secret. */
  data: Data;
  /** Absent for an upgrade, and for a passphrase step stored by 0.1.0. */
  call?: CallFacts;
}

export interface Names {
  controller: string;
  console: string | null;
  site: string | null;
  qualified_name?: string;
}

/** What a request says beyond its path, which is each site's own. Redacted. */
export interface Payload {
  query?: string;
  body?: unknown;
}

export interface PlannedStep {
  stage: number;
  change: StepChange;
  /** Stored encrypted until the rollout ends. */
  secret?: unknown;
  planId?: string | undefined;
  /** What stands for the step in the rollout's plan id, if not `change.data`. Never shown. */
  identity?: unknown;
  /** Of the changes that have no diff to show their values. */
  payloads?: Payload[];
  /** The request of a step that is one such change. */
  request?: PreviewStep['request'];
  warnings?: string[];
  risks?: string[] | undefined;
  /** Reverting it would give somebody their access back. */
  revokesAccess?: boolean;
}

/** Something that the plan leaves out. */
export interface Omission {
  name: string;
  reason: string;
  /** Set where it was wanted and cannot be done, which makes the exit code 3. */
  code?: ErrorCode;
  alreadyRight?: boolean;
}

/** A site, or a console that did not answer, as planning found it. */
export interface SitePlan extends PlaceKey {
  names: Names;
  /** What people call it. */
  label: string;
  /** The names under which it is locked. */
  marks: string[];
  wave: number | null;
  /** Its own, where the window follows each site's clock. */
  timezone: string | null;
  /** In order. */
  steps: PlannedStep[];
  skipped: Omission[];
}

export interface RolloutStep extends Omit<StepRow, 'change'> {
  change: StepChange;
}

export interface SiteWork extends PlaceKey {
  number: number;
  names: Names;
  wave: number | null;
  timezone: string | null;
  baseline: HealthFinding | null;
  regression: string | null;
  steps: RolloutStep[];
}

export interface Rollout extends Omit<RolloutRow, 'terms' | 'sponsor'> {
  terms: RolloutOptions;
  sponsor: Initiator;
}

export const shortId = (id: string) => id.slice(0, 8);

/** The subject of the alerts that a halt raises. */
export const haltSubject = (id: string) => `rollout/${id}`;

export const hasEnded = ({ ended_at }: Pick<Rollout, 'ended_at'>) => ended_at !== null;

export function isLive({ state, lease_expires_at }: Pick<Rollout, 'state' | 'lease_expires_at'>) {
  return state === 'running' && (lease_expires_at ?? 0) > Date.now();
}

export function titleOfSite({ names }: { names: Partial<Names> }): string {
  return placeTitle(names);
}

export const failedSteps = ({ steps }: SiteWork) => steps.filter(({ state }) => state === 'failed');

export const revertedSteps = ({ steps }: SiteWork) =>
  steps.filter(({ state }) => state === 'reverting' || state === 'reverted');

/** A site that a failed step has left less healthy counts as one failure, not two. */
export function failuresAt(site: SiteWork): number {
  const isTroubled = site.regression !== null || revertedSteps(site).length > 0;
  return failedSteps(site).length || Number(isTroubled);
}

/** Whether the step may have changed something that has not been put back. */
export const mayBeApplied = ({ sent_at, state }: RolloutStep) =>
  sent_at !== null && state !== 'reverted';

export const wasTouched = ({ steps }: SiteWork) => steps.some(({ sent_at }) => sent_at !== null);

/** For a text column. The text may quote a controller, and PostgreSQL cannot store NUL. */
export const storable = (text: string) => text.replaceAll('\0', '').slice(0, 1000);
