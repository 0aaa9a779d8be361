import type { listAlerts } from '../../../core/features/alerts/alerts.tools.ts';
import type { fleetHealth } from '../../../core/features/monitoring/health.tools.ts';
import { type PlaceFields, placeTitle } from '../../../core/fleet/place-title.ts';
import { cleanName } from '../../../core/util/untrusted-text.ts';
import type { JsonObject } from '../../../core/util/values.ts';
import { type Badge, definePanel, type Panel, type ReadTool } from '../page.ts';
import { mute, unmute } from './actions.ts';
import { ageSince } from './health-panel.ts';
import { sitePage } from './site-page.ts';

const MOST_ALERTS = 1000;
const TONES = { critical: 'bad', error: 'bad', warning: 'warn', info: undefined } as const;
const MUTABLE_KINDS = ['down', 'degraded'];
/** The arguments of `fleet_health` that do not choose sites. */
const NOT_NARROWING = ['all_controllers', 'cached', 'fresh', 'timeout_seconds', 'deadline_seconds'];

/** The alerts of the sites that `selection` chooses, and those that concern no one site. */
export function alertsPanel(selection: JsonObject): Panel {
  return definePanel({
    title: 'Alerts',
    aside: true,
    async read(call: ReadTool) {
      const result = await call<typeof listAlerts>('list_alerts', { limit: MOST_ALERTS });
      const rows = result.data.filter(await selectedBy(selection, call));
      const unread = result.total - result.count;
      const failing = result.failing_channels.map(({ name }) => name).join(', ');
      const warnings = [
        failing && `Alerts are not reaching ${failing}: see \`unifi alert channel list\`.`,
        unread > 0 && `${unread} lesser alerts are not shown.`,
      ];
      const badges: Badge[] = [{ text: String(rows.length), tone: 'warn' }];
      if (!result.worker_running) badges.push({ text: 'no worker sends them', tone: 'dim' });
      return { rows, badges, warning: warnings.filter(Boolean).join(' ') };
    },
    columns: [
      {
        header: 'KIND',
        value: ({ kind }) => kind.replaceAll('_', ' '),
        tone: ({ muted, severity }) => (muted ? 'dim' : TONES[severity]),
      },
      { header: 'WHERE', value: ({ name }) => name },
      { header: 'AGE', value: ({ since }) => ageSince(since), align: 'right' },
      {
        header: 'WHAT',
        value: ({ muted, detail, summary }) => `${muted ? '(muted) ' : ''}${detail ?? summary}`,
        wrap: true,
      },
    ],
    empty: 'None open',
    id: ({ id }) => id,
    keywords: placeTitle,
    describe: ({ name, detail, summary, command }) => [
      [name, detail ?? summary].filter(Boolean).join(': '),
      command && `Next: \`${command}\``,
    ],
    open: (row) => (row.controller ? sitePage(row) : undefined),
    actions: (row) => (MUTABLE_KINDS.includes(row.kind) ? [(row.muted ? unmute : mute)(row)] : []),
  });
}

async function selectedBy(selection: JsonObject, call: ReadTool) {
  if (Object.keys(selection).every((name) => NOT_NARROWING.includes(name))) return () => true;
  const input = { ...selection, fresh: false, cached: true };
  const { data } = await call<typeof fleetHealth>('fleet_health', input);
  // An alert may be about a site, its console, its controller or nothing.
  const selected = new Set(
    data.flatMap(({ controller, console, site }) =>
      [{}, { controller }, { controller, console }, { controller, console, site }].map(keyOf),
    ),
  );
  return (alert: PlaceFields) => selected.has(keyOf(alert));
}

/** Alerts carry cleaned names. */
const keyOf = ({ controller, console, site }: PlaceFields) =>
  JSON.stringify([controller, console, site].map((name) => name && cleanName(name)));
