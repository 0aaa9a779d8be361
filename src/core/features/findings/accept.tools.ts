import * as z from 'zod';
import { withoutDuplicateRoutes } from '../../fleet/duplicate-routes.ts';
import { placeOf, type Target, targetOfConsole, targetOfSite, titleOf } from '../../fleet/model.ts';
import { keyOf } from '../../fleet/place-key.ts';
import { notCovered } from '../../fleet/resolve.ts';
import { Selector } from '../../fleet/selection.ts';
import type { AcceptanceRow } from '../../platform/store/tables/acceptances.ts';
import type { SiteContext } from '../../tool/context.ts';
import { onlyStep } from '../../tool/plan.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { ambiguous, noSuch } from '../../util/choose.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { nameKey } from '../../util/nearest.ts';
import { DAY_MS } from '../../util/time.ts';
import { cleanName } from '../../util/untrusted-text.ts';
import { futureMoment } from '../../util/values.ts';
import { deleteAcceptances, readAcceptances, saveAcceptance, UNCHECKED } from './acceptances.ts';
import { type Check, SEVERITIES } from './check.ts';
import { type CheckOutcome, judgeSite } from './judge-site.ts';
import { placeFieldsOf, targetOfCheck } from './result.ts';
import { SiteReader } from './source.ts';
import { findCheck } from './suites.ts';

const LONGEST_DAYS = 366;

const words = z.string().trim().min(1);
const check = words.describe("The finding's check, such as exposed-port");
const common = { module: 'fleet', tier: 'write', target: 'site', oneTarget: true } as const;

export const acceptFinding = defineTool({
  ...common,
  name: 'accept_finding',
  description:
    'Accept one finding of a security review or a diagnosis, for a reason and until a date. It is then left out, unless it grows more severe. No controller is changed.',
  tags: ['risk', 'exception', 'waive', 'suppress', 'ignore', 'false alarm'],
  input: {
    check,
    subject: words
      .optional()
      .describe(
        "The finding's subject. Without it, the check's only finding, or its being unchecked",
      ),
    until: futureMoment.describe('When it is reported again: 90d, or a UTC date or time'),
    reason: words.max(500).describe('Why, for whoever sees it next'),
  },
  check({ until }) {
    const ahead = until.getTime() - Date.now();
    if (ahead > 0 && ahead <= LONGEST_DAYS * DAY_MS) return;
    throw invalid(
      `An acceptance must end in the future, and within ${LONGEST_DAYS} days.`,
      'For example: --until 90d.',
    );
  },
  async plan(input, context) {
    const check = await findCheck(context.runtime, input.check);
    const place = await placeOfCheck(check, context);
    const [outcome] = await judgeSite(new SiteReader(context.api, context.site), [check]);
    if (!outcome) {
      throw new UnifiError('not_found', `${check.id} has no finding at ${titleOf(place)}.`, {
        hint: 'Only what is reported now can be accepted.',
      });
    }
    const row: AcceptanceRow = {
      ...keyOf(place),
      check_id: check.id,
      ...chooseFinding(outcome, input.subject, place),
      reason: input.reason,
      accepted_by: context.principal.name,
      accepted_at: Date.now(),
      expires_at: input.until.getTime(),
    };
    // "90d" is another time at each planning, so the end stays out of the step and the plan's id.
    const step = stepOf('Accept', place, row);
    return { steps: [step], preview: { until: step.data.shown.until } };
  },
  async apply(plan, context) {
    const { row, shown } = onlyStep(plan).data;
    await saveAcceptance(await context.store(), row);
    return shown;
  },
  undo: 'End it with `unifi finding withdraw`.',
});

export const withdrawAcceptance = defineTool({
  ...common,
  name: 'withdraw_acceptance',
  description: "End a finding's acceptance early, so that it is reported again.",
  tags: ['risk', 'exception', 'unaccept', 'reopen', 'finding'],
  input: { check, subject: words.optional().describe("Only this subject's acceptance") },
  async plan({ subject, ...input }, context) {
    const check = await findCheck(context.runtime, input.check);
    const place = await placeOfCheck(check, context);
    const accepted = (await readAcceptances(context))(place).filter(
      (row) => row.check_id === check.id,
    );
    const rows =
      subject === undefined || accepted.length === 0
        ? accepted
        : withSubject(accepted, subject, 'accepted finding', place);
    return {
      steps: rows.map((row) => stepOf('Stop accepting', place, row)),
      unchanged: listOf([]),
    };
  },
  async apply({ steps }, context) {
    await deleteAcceptances(
      await context.store(),
      steps.map(({ data }) => data.row),
    );
    return listOf(steps.map(({ data }) => data.shown));
  },
  undo: 'Accept it again with `unifi finding accept`.',
});

export const listAcceptedFindings = defineTool({
  name: 'list_accepted_findings',
  module: 'fleet',
  tier: 'read',
  description: 'List the findings that have been accepted: by whom, why and until when.',
  tags: ['risk register', 'exceptions', 'waivers', 'suppressed'],
  target: 'fleet',
  input: {},
  async run(_, context) {
    const fleet = await context.fleet();
    const selector = new Selector(fleet, context.selection);
    const places = selector.controllers
      .flatMap((controller) => selector.consoles(controller))
      .flatMap((console): Target[] => {
        const sites = selector.sites(console).map(targetOfSite);
        const withConsole = sites.length > 0 && fleet.coversConsole(console);
        return withConsole ? [targetOfConsole(console), ...sites] : sites;
      });
    const acceptancesAt = await readAcceptances(context);
    return listOf(
      withoutDuplicateRoutes(places, (place) => place).flatMap((place) =>
        acceptancesAt(place).map((row) => describe(place, row)),
      ),
    );
  },
});

async function placeOfCheck(check: Check, context: SiteContext): Promise<Target> {
  const { console, site } = context;
  if (check.per === 'console' && !(await context.fleet()).coversConsole(console)) {
    throw notCovered(targetOfConsole(console));
  }
  return targetOfCheck(check, targetOfSite(site));
}

function withSubject<Row extends { subject: string }>(
  rows: Row[],
  query: string,
  kind: string,
  place: Target,
): Row[] {
  const exact = rows.filter(({ subject }) => subject === query);
  const found =
    exact.length > 0
      ? exact
      : rows.filter(({ subject }) => nameKey(cleanName(subject)) === nameKey(query));
  if (found.length > 0) return found;
  throw noSuch(kind, query, rows.map(({ subject }) => subject).filter(Boolean), titleOf(place));
}

function chooseFinding(
  { faults, unchecked }: CheckOutcome,
  query: string | undefined,
  place: Target,
) {
  if (query === undefined && unchecked) return { subject: UNCHECKED, severity: null };
  const found = query === undefined ? faults : withSubject(faults, query, 'finding', place);
  const [subject, ...others] = new Set(found.map((one) => one.subject));
  if (subject !== undefined && others.length === 0) {
    // Findings with the same subject, such as one device's UPnP leases, are accepted together.
    const severity = SEVERITIES.find((worst) => found.some((one) => one.severity === worst));
    return { subject, severity: severity ?? null };
  }
  throw ambiguous(
    'More than one finding could be meant',
    [subject ?? '', ...others],
    'Choose one with --subject.',
  );
}

function describe(place: Target, row: AcceptanceRow) {
  return {
    check: row.check_id,
    severity: row.severity,
    ...placeFieldsOf(place),
    subject: row.subject === UNCHECKED ? null : row.subject,
    reason: row.reason,
    until: new Date(row.expires_at).toISOString(),
    accepted_by: row.accepted_by,
    accepted_at: new Date(row.accepted_at).toISOString(),
  };
}

function stepOf(verb: string, place: Target, row: AcceptanceRow) {
  const name =
    row.subject === UNCHECKED ? `unchecked ${row.check_id}` : `${row.check_id} for ${row.subject}`;
  return {
    summary: `${verb} ${name}: ${row.reason}`,
    target: { ...placeOf(place), name },
    precondition: row.severity,
    data: { row, shown: describe(place, row) },
  };
}
