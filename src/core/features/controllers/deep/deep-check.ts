// `doctor --deep`: runs every read, and reports the replies that fail or hold something unknown.
import type { Fleet } from '../../../fleet/fleet.ts';
import { type Controller, titleOf } from '../../../fleet/model.ts';
import type { Context } from '../../../tool/context.ts';
import { listed } from '../../../util/choose.ts';
import { counted } from '../../../util/counted.ts';
import type { UnifiError } from '../../../util/errors.ts';
import { compact, groupBy } from '../../../util/lists.ts';
import { type ReadOutcome, ReadRunner } from './read-runner.ts';
import { recordingOf } from './recording.ts';
import { ReplyLog } from './reply-log.ts';
import { findUnknowns, type RouteUnknowns } from './unknowns.ts';

/** How many names a row shows. The result's `deep` has them all. */
const MOST_SHOWN = 6;

interface DeepRequest {
  controller: Controller;
  /** What the caller typed, which may name a site. */
  wanted: string | undefined;
  record: boolean;
}

export async function checkDeeply(context: Context, fleet: Fleet, request: DeepRequest) {
  const { controller, wanted, record } = request;
  const log = new ReplyLog();
  const runner = new ReadRunner(context, fleet, log);
  await runner.run(controller, wanted);

  const { replies } = log;
  const { outcomes, sites } = runner;
  const unknown = findUnknowns(replies);
  const failures = outcomes.filter(({ status }) => status === 'failed');
  const toolsThat = (status: ReadOutcome['status']) =>
    new Set(outcomes.filter((outcome) => outcome.status === status).map(({ tool }) => tool));
  const ran = new Set([...toolsThat('ok'), ...toolsThat('failed')]);
  const skipped = [...groupBy(outcomes, ({ tool }) => tool)]
    .filter(([tool]) => !ran.has(tool))
    .map(([tool, [first]]) => ({ tool, reason: first?.reason }));
  const allSites = fleet.consoles(controller).flatMap((console) => fleet.sites(console));
  const coverage =
    `Ran ${counted(ran.size, 'read')} on ${sites.length} of ${counted(allSites.length, 'site')}, ` +
    `and checked ${counted(replies.length, 'reply', 'replies')}. ${skipped.length} did not apply.`;

  return {
    rows: [
      row('reads', 'ok', coverage),
      ...[...groupBy(failures, ({ reason }) => reason).values()].map(failureRow),
      ...unknown.map(unknownsRow),
    ],
    report: {
      reads: [...ran].sort(),
      sites: sites.map((site) => titleOf({ controller, console: site.console, site })),
      replies: replies.length,
      failures,
      unknown,
      skipped,
      recording: record
        ? await context.deliver(recordingOf(controller, replies, context.runtime.version))
        : undefined,
    },
  };
}

function row(
  check: 'reads' | 'reply',
  status: 'ok' | 'warning' | 'failed',
  detail: string,
  code: UnifiError['code'] | null = null,
) {
  return { check, status, detail, hint: null, code };
}

/** One bad reply fails every tool that reads it, in the same words. */
function failureRow(failures: ReadOutcome[]) {
  const tools = [...new Set(failures.map(({ tool }) => tool))];
  const detail = `${failures[0]?.reason ?? ''} It fails ${listed(tools, MOST_SHOWN)}.`;
  // The caller gave no argument, so a refusal such as `not_found` is no usage error.
  return row('reply', 'failed', detail, 'bad_response');
}

function unknownsRow({ request, fields, values, types }: RouteUnknowns) {
  const sentence = (label: string, items: string[]) =>
    items.length > 0 && `${label}: ${listed(items, MOST_SHOWN)}.`;
  const sentences = compact(
    sentence('Unexpected types', types),
    sentence('Unknown values', values),
    sentence('Unknown fields', fields),
  );
  return row('reply', 'warning', `${request}. ${sentences.join(' ')}`);
}
