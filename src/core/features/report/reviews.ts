// What each check found at a report's sites: findings, accepted findings, and what is not known.
import { presentSites, type Target, targetOfSite } from '../../fleet/model.ts';
import { idOf } from '../../fleet/place-key.ts';
import type { AcceptanceRow } from '../../platform/store/tables/acceptances.ts';
import { SITE_CHECKS } from '../diagnostics/suites.ts';
import { excuses, UNCHECKED } from '../findings/acceptances.ts';
import { type Check, SEVERITIES } from '../findings/check.ts';
import type { CheckOutcome } from '../findings/judge-site.ts';
import { SECURITY_CHECKS } from '../security/checks/index.ts';

export const SUITES = [
  {
    id: 'security',
    title: 'Security review',
    figure: 'Security findings',
    checks: SECURITY_CHECKS,
  },
  { id: 'faults', title: 'Network faults', figure: 'Network faults', checks: SITE_CHECKS },
];

interface CheckEvidence {
  checksRan: boolean;
  judgedAt: (target: Target) => unknown[];
  outcomesAt: (target: Target) => CheckOutcome[];
  acceptancesAt: (target: Target) => AcceptanceRow[];
}

export type GapCause = 'not-run' | 'unreachable' | 'shared-console' | 'no-data';

export type Review = ReturnType<typeof reviewOf>;

/** `consoles` are those whose every site is among `sites`. */
export function reviewOf(
  suite: (typeof SUITES)[number],
  evidence: CheckEvidence,
  sites: Target[],
  consoles: Target[],
) {
  const whole = new Map(consoles.map((target) => [idOf(target), target]));
  const results = suite.checks.map((check) => {
    const findings = [];
    const gaps = [];
    let clear = 0;
    const reported = new Set<Target>();
    for (const site of sites) {
      const isConsoleWide =
        check.per === 'console' && site.console && presentSites(site.console).length > 1;
      const target = isConsoleWide ? whole.get(idOf({ ...site, site: undefined })) : site;
      const { faults, gap } = verdictAt(check, evidence, site, target);
      const acceptances = target ? evidence.acceptancesAt(target) : [];
      if (gap) {
        const acceptance = acceptances.find((row) => excuses(row, check.id, UNCHECKED));
        gaps.push({ check, target: site, cause: gap, acceptance });
      } else if (faults.length === 0) clear += 1;
      if (!target || reported.has(target)) continue;
      reported.add(target);
      for (const fault of faults) {
        const acceptance = acceptances.find((row) =>
          excuses(row, check.id, fault.subject, fault.severity),
        );
        findings.push({ ...fault, check, target, acceptance });
      }
    }
    return { check, findings, gaps, clear };
  });
  const findings = results
    .flatMap((result) => result.findings)
    .sort((one, other) => SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity));
  return {
    suite,
    results,
    open: findings.filter(({ acceptance }) => !acceptance),
    accepted: findings.filter(({ acceptance }) => acceptance),
    gaps: results.flatMap(({ gaps }) => gaps),
  };
}

/** `target` is where the check's findings belong, if this report may show them. */
function verdictAt(
  check: Check,
  { checksRan, judgedAt, outcomesAt }: CheckEvidence,
  site: Target,
  target: Target | undefined,
): { faults: CheckOutcome['faults']; gap: GapCause | undefined } {
  if (!checksRan) return { faults: [], gap: 'not-run' };
  if (judgedAt(site).length === 0) return { faults: [], gap: 'unreachable' };
  if (!target) return { faults: [], gap: 'shared-console' };
  // A console's checks run at one of its sites, which may be one that failed.
  const ran = target.site !== undefined || sitesOf(target).every((one) => judgedAt(one).length > 0);
  const outcome = outcomesAt(target).find((one) => one.check === check);
  if (!outcome && !ran) return { faults: [], gap: 'no-data' };
  return { faults: outcome?.faults ?? [], gap: outcome?.unchecked ? 'no-data' : undefined };
}

const sitesOf = ({ console }: Target) => (console ? presentSites(console).map(targetOfSite) : []);
