// A rollout is waves of sites, and a site is stages of steps. Each step is one call of a tool.
import type { Channel, Principal } from '../../auth/principal.ts';
import { placeTitle } from '../../fleet/place-title.ts';
import type { PlaceKey } from '../../platform/store/tables/history.ts';
import type { RolloutTables } from '../../platform/store/tables/rollouts.ts';
import type { HealthFinding } from '../monitoring/health/judge.ts';

export type RolloutRow = RolloutTables['rollouts'];
export type StepRow = RolloutTables['rollout_steps'];
export type Kind = RolloutRow['kind'];

/** What was agreed to, beside the steps. */
export interface RolloutOptions {
  title: string;
  soak_seconds: number;
  max_failures: number;
  window: string | null;
  timezone: string | null;
  /** How many steps of one stage run together. */
  at_once: number;
  /** How long a step that was sent has to take effect. */
  wait_timeout_seconds: number;
  /** The file that holds the new passphrases. */
  out?: string;
  /** The manifest of the backups that were taken first. */
  backup_manifest?: string;
  /** The rollout that this one reverses. */
  undoes?: string;
}

/** In whose name the steps are made. */
export interface Initiator {
  principal: Principal;
  door: Channel;
}

export interface StepChange<Data = unknown> {
  /** The device or network. */
  name: string;
  /** In the imperative. */
  summary: string;
  /** What its job needs. Never a secret. */
  data: Data;
}

export interface Names {
  controller: string;
  console: string | null;
  site: string | null;
  qualified_name?: string;
}

/** A site, or a console that did not answer, as planning found it. */
export interface SitePlan<Data = unknown> extends PlaceKey {
  names: Names;
  /** What people call it. */
  label: string;
  /** The names under which it is locked. */
  marks: string[];
  wave: number | null;
  /** In order. */
  steps: { stage: number; change: StepChange<Data> }[];
  skipped: { name: string; reason: string }[];
  /** Why it could not be read. */
  unreached?: string;
}

export interface RolloutStep extends Omit<StepRow, 'change'> {
  change: StepChange;
}

export interface SiteWork extends PlaceKey {
  number: number;
  names: Names;
  wave: number | null;
  baseline: HealthFinding | null;
  regression: string | null;
  steps: RolloutStep[];
}

export interface Rollout extends Omit<RolloutRow, 'terms' | 'sponsor'> {
  terms: RolloutOptions;
  sponsor: Initiator;
}

export const shortId = (id: string) => id.slice(0, 8);

export const hasEnded = ({ ended_at }: Pick<Rollout, 'ended_at'>) => ended_at !== null;

export function isLive({ state, lease_expires_at }: Pick<Rollout, 'state' | 'lease_expires_at'>) {
  return state === 'running' && (lease_expires_at ?? 0) > Date.now();
}

export function titleOfSite({ names }: { names: Partial<Names> }): string {
  return placeTitle(names);
}

export const failedSteps = ({ steps }: SiteWork) => steps.filter(({ state }) => state === 'failed');

/** A site that a failed step has left less healthy is one failure, not two. */
export function failuresAt(site: SiteWork): number {
  return failedSteps(site).length || Number(site.regression !== null);
}

/** Whether anything may have changed there. */
export const wasTouched = ({ steps }: SiteWork) => steps.some(({ sent_at }) => sent_at !== null);

/** For a text column. The words may quote a controller, and PostgreSQL stores no NUL. */
export const storable = (words: string) => words.replaceAll('\0', '').slice(0, 1000);
