// Runs checks on one site.
import { LOCAL_CONSOLE, titleOf, targetOfConsole } from '../../fleet/model.ts';
import { isConsoleWide } from '../../fleet/routes.ts';
import { hasCode, UnifiError } from '../../util/errors.ts';
import type { Check, Fault, Severity, CheckVerdict } from './check.ts';
import { fixCommandAt } from './fix-command.ts';
import type { SiteReader } from './source.ts';

export interface CheckOutcome {
  check: Check;
  faults: (Fault & { severity: Severity })[];
  /** Why the check is incomplete, if it is. */
  unchecked: string | undefined;
}

const MOST_REASONS = 3;

/** Gives an outcome only for the checks that have something to report. */
export async function judgeSite(reader: SiteReader, checks: Check[]): Promise<CheckOutcome[]> {
  if (reader.site.console.id === LOCAL_CONSOLE) await readInTurn(reader, checks);
  const outcomes = await Promise.all(
    checks.map(async (check) => outcomeOf(check, await verdictsOf(check, reader))),
  );
  return outcomes.filter(({ faults, unchecked }) => faults.length > 0 || unchecked);
}

/**
 * Reads sent at once would each open a connection, and those handshakes cost a sweep more than the
 * reads do. The cloud's connections are shared and its replies slow, so it is asked all at once.
 */
async function readInTurn(reader: SiteReader, checks: Check[]): Promise<void> {
  for (const source of new Set(checks.flatMap(({ needs }) => Object.values(needs)))) {
    await reader.get(source).catch((error: unknown) => reasonOf(error, source.what, reader));
  }
}

async function verdictsOf(check: Check, reader: SiteReader): Promise<CheckVerdict[]> {
  const data: Record<string, unknown> = {};
  const gaps = await Promise.all(
    Object.entries(check.needs).map(async ([name, source]) => {
      try {
        data[name] = await reader.get(source);
        return undefined;
      } catch (error) {
        return reasonOf(error, source.what, reader);
      }
    }),
  );
  const unchecked = gaps.find((gap) => gap !== undefined);
  return unchecked ? [{ unchecked }] : [...check.judge(data, fixCommandAt(reader.site))];
}

/** One refused read leaves the other checks standing. A site that does not answer fails them all. */
function reasonOf(error: unknown, what: string, { site }: SiteReader): string {
  if (!(error instanceof UnifiError) || isConsoleWide(error)) throw error;
  if (['interrupted', 'deadline', 'timeout'].includes(error.code)) throw error;
  const problem = error.message.replace(`${titleOf(targetOfConsole(site.console))}: `, '');
  return hasCode(error, 'unsupported')
    ? problem.charAt(0).toUpperCase() + problem.slice(1)
    : `Could not read ${what}: ${problem}`;
}

function outcomeOf(check: Check, verdicts: CheckVerdict[]): CheckOutcome {
  const reasons = [
    ...new Set(verdicts.flatMap((one) => ('unchecked' in one ? one.unchecked : []))),
  ];
  const more = reasons.length > MOST_REASONS ? ` And ${reasons.length - MOST_REASONS} more.` : '';
  return {
    check,
    faults: verdicts.flatMap((one) =>
      'unchecked' in one ? [] : { ...one, severity: one.severity ?? check.severity },
    ),
    unchecked: reasons.length > 0 ? reasons.slice(0, MOST_REASONS).join(' ') + more : undefined,
  };
}
