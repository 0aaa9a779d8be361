// The result that every tool made of checks gives.
import { placeOf, presentSites, type Target, titleOf } from '../../fleet/model.ts';
import { type Failure, type FailureRow, failureRows } from '../../fleet/sweep.ts';
import type { Context } from '../../tool/context.ts';
import { listOf } from '../../tool/tool.ts';
import { excuses, readAcceptances, UNCHECKED } from './acceptances.ts';
import { type Check, SEVERITIES, type Severity } from './check.ts';
import type { CheckOutcome } from './judge-site.ts';

/** Stands for every check that was asked for, where one reason stopped them all. */
export const EVERY_CHECK = 'all';

interface CheckAtPlace {
  check: string;
  controller: string;
  console: string | null;
  /** Null for a console's own setting, and for a controller that did not answer. */
  site: string | null;
  qualified_name?: string;
}

export interface FindingRow extends CheckAtPlace {
  severity: Severity;
  subject: string;
  detail: string;
  fix: string;
}

interface UncheckedRow extends CheckAtPlace {
  reason: string;
}

export interface Findings {
  count: number;
  data: FindingRow[];
  unchecked: UncheckedRow[];
  /** How many findings and unchecked checks were left out because someone has accepted them. */
  accepted: number;
  /** How many sites answered. */
  sites: number;
  errors: FailureRow[];
}

export interface JudgedSite {
  target: Required<Target>;
  outcomes: CheckOutcome[];
}

/** Where a check's findings belong. A console with one site is known by that site. */
export function targetOfCheck({ per }: Check, target: Required<Target>): Target {
  const { controller, console } = target;
  return per === 'console' && presentSites(console).length > 1 ? { controller, console } : target;
}

export const placeFieldsOf = (target: Target) => ({
  ...placeOf(target),
  site: target.site?.name ?? null,
});

export async function findingsOf(
  context: Context,
  checks: Check[],
  sites: JudgedSite[],
  failures: Failure[] = [],
): Promise<Findings> {
  const acceptancesAt = await readAcceptances(context);
  const data: FindingRow[] = [];
  const unchecked: UncheckedRow[] = [];
  let accepted = 0;

  for (const { target: site, outcomes } of byTitle(sites)) {
    const gaps: UncheckedRow[] = [];
    for (const { check, faults, unchecked: reason } of outcomes) {
      const target = targetOfCheck(check, site);
      const [place, acceptances] = [placeFieldsOf(target), acceptancesAt(target)];
      const isAccepted = (subject: string, severity?: Severity) =>
        acceptances.some((row) => excuses(row, check.id, subject, severity));
      for (const { severity, subject, detail, fix } of faults) {
        if (isAccepted(subject, severity)) accepted += 1;
        else data.push({ check: check.id, severity, ...place, subject, detail, fix });
      }
      if (reason && isAccepted(UNCHECKED)) accepted += 1;
      else if (reason) gaps.push({ check: check.id, ...place, reason });
    }
    const reason = reasonForAll(gaps, checks);
    unchecked.push(...(reason ? [{ check: EVERY_CHECK, ...placeFieldsOf(site), reason }] : gaps));
  }

  const check = checks.length === 1 && checks[0] ? checks[0].id : EVERY_CHECK;
  for (const { target, error } of byTitle(failures)) {
    unchecked.push({ check, ...placeFieldsOf(target), reason: error.message });
  }

  data.sort((one, other) => SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity));
  const errors = failureRows(failures);
  return { ...listOf(data), unchecked, accepted, sites: sites.length, errors };
}

/** The one reason that stopped every check at a site, if there is one. */
function reasonForAll(gaps: UncheckedRow[], checks: Check[]): string | undefined {
  const reasons = new Set(gaps.map(({ reason }) => reason));
  if (gaps.length < 2 || reasons.size > 1) return undefined;
  // A console's checks run at only one of its sites.
  const ofSite = checks.filter(({ per }) => per === 'site');
  const stoppedAll = ofSite.every(({ id }) => gaps.some(({ check }) => check === id));
  return stoppedAll && ofSite.length > 0 ? gaps[0]?.reason : undefined;
}

function byTitle<Item extends { target: Target }>(items: Item[]): Item[] {
  return items
    .map((item) => ({ item, title: titleOf(item.target) }))
    .sort((one, other) => (one.title < other.title ? -1 : 1))
    .map(({ item }) => item);
}
