// What a check declares, and what it reports.
import type { FixCommand } from './fix-command.ts';
import type { Source } from './source.ts';

/** Worst first. */
export const SEVERITIES = ['high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const isAtLeast = (severity: Severity, floor: Severity) =>
  SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(floor);

export interface Fault {
  /** What is at fault, by name. Acceptances match it, so it must not hold a changing figure. */
  subject: string;
  /** The evidence, as a sentence. */
  detail: string;
  /** What to do, as a sentence. */
  fix: string;
  /** In place of the check's own, which is the worst that it gives. */
  severity?: Severity;
  /** The MACs of the devices on which a topology marks it. */
  devices?: (string | null)[];
}

/** Missing or implausible data, which is neither a pass nor a fault. */
interface Gap {
  unchecked: string;
}

export type CheckVerdict = Fault | Gap;

type Sources = Record<string, Source<unknown>>;
type DataOf<Needs extends Sources> = {
  [Name in keyof Needs]: Needs[Name] extends Source<infer Data> ? Data : never;
};

interface CheckDeclaration<Needs extends Sources, Thresholds> {
  /** Public and stable, in kebab case: scripts and acceptances name it. */
  id: string;
  /** What it looks at, in a customer's words. A report shows it whether or not the check fires. */
  title: string;
  severity: Severity;
  /** For a setting of the whole console, which is judged once however many sites it has. */
  per?: 'console';
  thresholds?: Thresholds;
  /** When it fires, for the docs. */
  rule: string | ((thresholds: Thresholds) => string);
  needs: Needs;
  /** Gives nothing where the check passes or does not apply. */
  judge(
    data: DataOf<Needs>,
    helpers: { thresholds: Thresholds; command: FixCommand },
  ): Iterable<CheckVerdict>;
}

export interface Check {
  id: string;
  title: string;
  severity: Severity;
  per: 'site' | 'console';
  rule: string;
  needs: Sources;
  judge(data: Record<string, unknown>, command: FixCommand): Iterable<CheckVerdict>;
}

export function defineCheck<Needs extends Sources, Thresholds = undefined>(
  declaration: CheckDeclaration<Needs, Thresholds>,
): Check {
  const { id, title, severity, per = 'site', rule, needs } = declaration;
  const thresholds = declaration.thresholds as Thresholds;
  return {
    id,
    title,
    severity,
    per,
    needs,
    rule: typeof rule === 'string' ? rule : rule(thresholds),
    judge: (data, command) => declaration.judge(data as DataOf<Needs>, { thresholds, command }),
  };
}
