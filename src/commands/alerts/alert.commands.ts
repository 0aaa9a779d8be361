import { toolCommand } from '../../cli/command.ts';
import { formatAge } from '../../cli/render/format.ts';
import type { listAlerts } from '../../core/features/alerts/alerts.tools.ts';
import type * as channels from '../../core/features/alerts/channels.tools.ts';
import { counted } from '../../core/util/counted.ts';
import { formatLength } from '../../core/util/durations.ts';

export const topics = {
  alert: 'See what needs attention, and choose who is told',
  'alert channel': 'Send alerts to Slack, Teams, email, PagerDuty, ntfy or a webhook',
};

const NO_WORKER = 'No worker is running, so no alert is sent. Start one with `unifi worker`.';
const TONES = { critical: 'bad', error: 'bad', warning: 'warn', info: undefined } as const;

const ageOf = (time: string | null) =>
  time === null ? null : formatAge((Date.now() - Date.parse(time)) / 1000);
const sentences = (...all: (string | false)[]) => all.filter(Boolean).join('\n');

export default {
  'alert list': toolCommand<typeof listAlerts>({
    tool: 'list_alerts',
    watch: true,
    examples: [
      ['See what is open', 'alert list'],
      ["Include last week's outages", 'alert list --kind down --since 7d'],
    ],
    view: {
      empty: 'No open alerts.',
      columns: [
        { header: 'KIND', value: (row) => row.kind, tone: (row) => TONES[row.severity] },
        { header: 'WHERE', value: (row) => row.name },
        {
          header: 'STATE',
          value: ({ state, muted, flapping }) =>
            muted ? 'muted' : flapping && state === 'open' ? 'flapping' : state,
        },
        { header: 'AGE', value: (row) => ageOf(row.since), align: 'right' },
        { header: 'WHAT', value: (row) => row.detail ?? row.summary, wrap: true },
        { header: 'NEXT', value: (row) => row.command, optional: true },
      ],
      summary: ({ count, total, failing_channels, worker_running }) =>
        sentences(
          total > count && `${total - count} more are not shown. Raise --limit.`,
          ...failing_channels.map(
            ({ name, failing_since, last_error, waiting }) =>
              `The channel ${name} has been failing for ${ageOf(failing_since)}, with ${counted(waiting, 'message')} waiting. ${last_error}`,
          ),
          !worker_running && NO_WORKER,
        ),
    },
  }),

  'alert channel add': toolCommand<typeof channels.addAlertChannel>({
    tool: 'add_alert_channel',
    args: ['name'],
    examples: [
      ['Send everything to Slack', 'alert channel add ops --type slack --url-env SLACK_URL'],
      [
        'Page for outages only',
        'alert channel add on-call --type pagerduty --key-env PAGERDUTY_KEY --on down',
      ],
      [
        'Mail one customer, and remind them',
        'alert channel add acme --type email --url-env SMTP_URL --to it@example.com --label customer=acme --repeat 4h',
      ],
    ],
    view: {
      text: (added) =>
        sentences(
          `Added ${added.name}. Try it with \`unifi alert channel test ${added.name}\`.`,
          'signing_key' in added && `Its signing key, shown only now: ${added.signing_key}`,
        ),
      summary: ({ worker_running }) => (worker_running ? undefined : NO_WORKER),
    },
  }),

  'alert channel list': toolCommand<typeof channels.listAlertChannels>({
    tool: 'list_alert_channels',
    examples: [['See where alerts go', 'alert channel list']],
    view: {
      empty: 'No alert channels. Add one with `unifi alert channel add`.',
      columns: [
        'name',
        'type',
        'on',
        { header: 'LABELS', value: (row) => row.labels, optional: true },
        {
          header: 'REPEAT',
          value: (row) => row.repeat_seconds && formatLength(row.repeat_seconds),
          optional: true,
        },
        {
          header: 'STATUS',
          value: (row) => row.status,
          tone: (row) => (row.status === 'ok' ? 'good' : 'bad'),
        },
        'waiting',
        { header: 'LAST SENT', value: (row) => ageOf(row.delivered_at), optional: true },
        { header: 'ERROR', value: (row) => row.last_error, optional: true, wrap: true },
      ],
    },
  }),

  'alert channel update': toolCommand<typeof channels.updateAlertChannel>({
    tool: 'update_alert_channel',
    args: ['name'],
    examples: [
      ['Replace its address', 'alert channel update ops --url-file new-url.txt'],
      ['Narrow what it is sent', 'alert channel update ops --on down,rollout_halted'],
    ],
    view: { text: ({ name }) => `Updated ${name}.` },
  }),

  'alert channel remove': toolCommand<typeof channels.removeAlertChannel>({
    tool: 'remove_alert_channel',
    args: ['name'],
    examples: [['Stop sending to it', 'alert channel remove ops']],
    view: { text: ({ removed }) => `Removed ${removed}.` },
  }),

  'alert channel test': toolCommand<typeof channels.testAlertChannel>({
    tool: 'test_alert_channel',
    args: ['name'],
    examples: [['Check that a message arrives', 'alert channel test ops']],
    // Typing the command is consent enough for one harmless message.
    prepare: (input) => Promise.resolve({ ...input, confirm: true }),
    view: { text: ({ name }) => `The service took a test alert through ${name}.` },
  }),
};
