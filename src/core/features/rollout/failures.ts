// Tells a site's failures from our own, and words them.
import type { Verification } from '../../tool/plan.ts';
import { listed } from '../../util/choose.ts';
import { counted } from '../../util/counted.ts';
import { type ErrorCode, toUnifiError, type UnifiError } from '../../util/errors.ts';
import { REDACTED } from '../../util/redact.ts';
import {
  failedSteps,
  failuresAt,
  revertedSteps,
  type RolloutStep,
  type SiteWork,
  titleOfSite,
} from './model.ts';
import { LeaseLost } from './store.ts';

/** These say nothing about the step, and every other step would meet them too. */
const LOCAL_FAULTS: ErrorCode[] = [
  'interrupted',
  'store_error',
  'audit_unavailable',
  'credential_key',
  'invalid_setting',
  'internal',
];

/** Returns an error that is about the step's own controller, and throws any other. */
export function siteErrorOf(thrown: unknown, signal: AbortSignal): UnifiError {
  signal.throwIfAborted();
  const error = toUnifiError(thrown);
  if (LOCAL_FAULTS.includes(error.code) || error instanceof LeaseLost) throw error;
  return error;
}

export function describeMismatch({ detail, mismatches = [] }: Verification): string {
  const fields = mismatches.map(({ field }) => field).join(', ');
  return detail ?? `It was accepted, but reads back otherwise in ${fields}.`;
}

export function describeHalt(sites: SiteWork[], allowed: number): string {
  const count = sites.reduce((sum, site) => sum + failuresAt(site), 0);
  const first = sites.find(failuresAt);
  return `${counted(count, 'failure')}, with ${allowed} allowed. ${first ? describeFailure(first) : ''}`;
}

export function describeFailure(site: SiteWork): string {
  const [step] = [...failedSteps(site), ...revertedSteps(site)];
  return step
    ? `${step.change.name} at ${titleOfSite(site)} failed: ${step.detail ?? ''}`
    : `${titleOfSite(site)} is less healthy than before: ${site.regression ?? ''}.`;
}

/** For a site that cannot be reached to put it back. Empty if no step can be reversed. */
export function restoreByHand(steps: RolloutStep[]): string {
  const changes = steps
    .filter(({ change }) => change.call?.reversible)
    .map(({ change }) => {
      const diff = change.call?.diff ?? [];
      if (diff.every(({ from }) => from === undefined || from === null))
        return `reverse "${change.summary}"`;
      const fields = diff.map(({ field, from }) => `${field} to ${describeValue(from)}`);
      return `set ${change.name}'s ${fields.join(' and ')}`;
    });
  return changes.length > 0 ? `To restore it by hand, ${listed(changes)}` : '';
}

function describeValue(value: unknown): string {
  if (value === undefined || value === null) return 'nothing';
  return value === REDACTED ? 'what it was' : JSON.stringify(value);
}
