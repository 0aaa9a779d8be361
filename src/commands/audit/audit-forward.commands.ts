import { toolCommand } from '../../cli/command.ts';
import { safe } from '../../cli/render/safe.ts';
import type * as forward from '../../core/features/audit/forward.tools.ts';
import { counted } from '../../core/util/counted.ts';

export const topics = {
  'audit forward': 'Send the audit log to syslog, Splunk or another collector',
};

const TONES = { ok: 'good', stalled: 'warn', failing: 'bad' } as const;
const NONE = 'The audit log is not forwarded. Add a collector with `unifi audit forward add`.';
const HOW_TO_SEND =
  '`unifi worker` sends them as they come, and `unifi audit forward run` does it once.';

export default {
  'audit forward add': toolCommand<typeof forward.addAuditCollector>({
    tool: 'add_audit_collector',
    args: ['name'],
    examples: [
      ['Forward to syslog over TLS', 'audit forward add siem --url tls://logs.example.com:6514'],
      [
        'Forward to Splunk',
        'audit forward add splunk --url https://splunk.example.com:8088/services/collector --token-env HEC_TOKEN',
      ],
    ],
    view: {
      text: ({ name, address }) => `Added ${name}, at ${safe(address)}.`,
      summary: () => `Its records are waiting. ${HOW_TO_SEND}`,
    },
  }),

  'audit forward list': toolCommand<typeof forward.listAuditCollectors>({
    tool: 'list_audit_collectors',
    examples: [['See whether every collector is up to date', 'audit forward list']],
    view: {
      empty: NONE,
      columns: [
        'name',
        'type',
        'address',
        { header: 'STATE', value: (row) => row.state, tone: (row) => TONES[row.state] },
        { header: 'WAITING', value: (row) => row.waiting, align: 'right' },
        { header: 'ERROR', value: (row) => row.error, optional: true, wrap: true },
      ],
      summary({ data }) {
        const any = (state: string) => data.some((row) => row.state === state);
        if (any('stalled')) return `Records are waiting. ${HOW_TO_SEND}`;
        return any('failing')
          ? 'No record is lost. `unifi audit forward run` tries again now.'
          : undefined;
      },
    },
  }),

  'audit forward remove': toolCommand<typeof forward.removeAuditCollector>({
    tool: 'remove_audit_collector',
    args: ['name'],
    examples: [['Stop forwarding to a collector', 'audit forward remove siem']],
    view: { text: ({ removed }) => `Removed ${removed}.` },
  }),

  'audit forward run': toolCommand<typeof forward.forwardAuditLog>({
    tool: 'forward_audit_log',
    examples: [['Send what is waiting, as from cron', 'audit forward run']],
    view: {
      empty: NONE,
      text: ({ data }) =>
        data
          .map(({ name, sent, error }) => {
            const done = `Sent ${counted(sent, 'record')} to ${name}`;
            return error === null ? `${done}.` : `${done}, then failed. ${safe(error)}`;
          })
          .join('\n'),
    },
  }),
};
