import { toolCommand } from '../../cli/command.ts';
import { safe } from '../../cli/render/safe.ts';
import { formatTime } from '../../cli/render/time.ts';
import type {
  acceptFinding,
  listAcceptedFindings,
  withdrawAcceptance,
} from '../../core/features/findings/accept.tools.ts';
import { placeTitle } from '../../core/fleet/place-title.ts';
import type { ResultOf } from '../../core/tool/tool.ts';

export const topics = { finding: 'Accept findings of reviews and diagnoses' };

const titleOf = (row: ResultOf<typeof acceptFinding>) =>
  safe(
    `${row.subject === null ? `unchecked ${row.check}` : `${row.check} for ${row.subject}`} at ${placeTitle(row)}`,
  );

export default {
  'finding accept': toolCommand<typeof acceptFinding>({
    tool: 'accept_finding',
    args: ['check'],
    examples: [
      [
        'Accept a port that must stay open',
        'finding accept exposed-port --subject Recorder --until 90d --reason "The alarm company needs it" --site "Harbour Dental"',
      ],
    ],
    view: { text: (row) => `Accepted ${titleOf(row)} until ${formatTime(row.until)}.` },
  }),

  'finding withdraw': toolCommand<typeof withdrawAcceptance>({
    tool: 'withdraw_acceptance',
    args: ['check'],
    examples: [
      [
        'Have it reported again',
        'finding withdraw exposed-port --subject Recorder --site "Harbour Dental"',
      ],
    ],
    view: {
      text: ({ data }) =>
        data.map((row) => `No longer accepting ${titleOf(row)}.`).join('\n') ||
        'It was not accepted.',
    },
  }),

  'finding list': toolCommand<typeof listAcceptedFindings>({
    tool: 'list_accepted_findings',
    flagNames: { deadline_seconds: null },
    examples: [['See what has been accepted, and until when', 'finding list']],
    view: {
      empty: 'No findings are accepted. To see the current ones, run `unifi security review`.',
      columns: [
        { header: 'SITE', value: placeTitle },
        'check',
        { header: 'SUBJECT', value: (row) => row.subject ?? '(unchecked)' },
        { header: 'UNTIL', value: (row) => formatTime(row.until) },
        { header: 'BY', value: (row) => row.accepted_by, optional: true },
        { header: 'REASON', value: (row) => row.reason, wrap: true },
      ],
    },
  }),
};
