// What has happened at a site: the system log from Network 9, and events and alarms before 10.
import { fieldsOf, json, Refusal } from '../../server/messages.ts';
import { atLeast, gatewayOf, isDown, reading } from '../../state/facts.ts';
import { slot } from '../../state/slot.ts';
import type { Site } from '../../state/types.ts';
import type { ConsoleContext, ConsoleModule } from '../context.ts';
import { classic, classicSite, classicV2, rows } from './api.ts';
import { threatEvents, threatLogEntries } from './threats.ts';

const HOUR = 3_600_000;
const LARGEST_PAGE = 200;

const KINDS = {
  joined: ['CLIENT_DEVICES', 'LOW', 'user', 'EVT_WU_Connected', 'connected'],
  blocked: ['CLIENT_DEVICES', 'MEDIUM', 'user', 'EVT_WC_Blocked', 'was blocked'],
  unblocked: ['CLIENT_DEVICES', 'MEDIUM', 'user', 'EVT_WC_Unblocked', 'was unblocked'],
  restarted: ['UNIFI_DEVICES', 'MEDIUM', 'ap', 'EVT_AP_Restarted', 'was restarted'],
  upgrading: ['SOFTWARE_UPDATES', 'MEDIUM', 'ap', 'EVT_AP_UpgradeScheduled', 'was told to upgrade'],
  offline: ['UNIFI_DEVICES', 'HIGH', 'ap', 'EVT_AP_Lost_Contact', 'went offline'],
  'wan-down': [
    'INTERNET_AND_WAN',
    'VERY_HIGH',
    'gw',
    'EVT_GW_WANTransition',
    'lost its primary internet connection',
  ],
} as const;

interface Subject {
  name: string;
  mac: string;
}

interface Happening extends Subject {
  id: string;
  kind: keyof typeof KINDS;
  time: number;
}

interface SystemLogRow extends Record<string, unknown> {
  severity: string;
  timestamp: number;
}

const recordedAt = slot<Site, Happening[]>('log', () => []);

export function record(
  site: Site,
  kind: Happening['kind'],
  { name, mac }: Subject,
  time = Date.now(),
) {
  const recorded = recordedAt(site);
  recorded.push({ id: `r${recorded.length}`, kind, name, mac, time });
}

const adminActivityAt = slot<Site, SystemLogRow[]>('admin-activity', () => []);

/** Logs that an admin changed an object in the web interface or, with no object, signed in. */
export function recordAdminActivity(site: Site, admin: string, object?: string) {
  const entries = adminActivityAt(site);
  entries.unshift({
    id: `a${entries.length}`,
    category: 'AUDIT',
    severity: 'LOW',
    timestamp: Date.now(),
    ...(object === undefined
      ? { key: 'ADMIN_ACCESS', message_raw: '{ADMIN} accessed UniFi Network.' }
      : { message_raw: '{ADMIN} made a change to {OBJECT}.' }),
    parameters: { ADMIN: { name: admin }, ...(object && { OBJECT: { name: object } }) },
  });
}

/** What was recorded, and what must have happened for the site to be as it is. Newest first. */
function happenings(site: Site): Happening[] {
  const implied = (kind: Happening['kind'], { name, mac }: Subject, time: number) => {
    return { id: `${kind}-${mac}`, kind, name, mac, time };
  };
  const earlier = (id: string) => site.createdAt - reading(id, 600, 20_000) * 1000;
  const [gateway, [primary]] = [gatewayOf(site), site.uplinks];
  return [
    ...recordedAt(site),
    ...site.clients.map((client) => implied('joined', client, client.connectedAt)),
    ...site.devices.filter(isDown).map((device) => implied('offline', device, earlier(device.id))),
    ...(gateway && primary?.up === false
      ? [implied('wan-down', gateway, earlier(primary.id))]
      : []),
  ].sort((one, other) => other.time - one.time);
}

function systemEntry({ id, kind, name, mac, time }: Happening) {
  const [category, severity, subject, , words] = KINDS[kind];
  const blank = subject === 'user' ? 'CLIENT' : 'DEVICE';
  const parameters = { [blank]: { id: mac, name } };
  return {
    id,
    category,
    severity,
    timestamp: time,
    // Some entries have a title and no message.
    [kind === 'restarted' ? 'title_raw' : 'message_raw']: `{${blank}} ${words}.`,
    parameters,
  };
}

function event({ id, kind, name, mac, time }: Happening) {
  const [, , subject, key, words] = KINDS[kind];
  const title = { user: 'User', ap: 'Device', gw: 'Gateway' }[subject];
  return {
    _id: id,
    key,
    time,
    subsystem: subject === 'gw' ? 'wan' : 'wlan',
    msg: `${title}[${mac}] ${words}`,
    [subject]: mac,
    [subject === 'user' ? 'hostname' : `${subject}_name`]: name,
  };
}

export function numbersIn<Name extends string>(
  body: unknown,
  ...names: Name[]
): Record<Name, number> {
  const fields = fieldsOf(body);
  const odd = names.find((name) => !Number.isInteger(fields[name]));
  if (odd) throw new Refusal(400, `${odd} must be a whole number`);
  return fields as Record<Name, number>;
}

const isAmong = (filter: unknown, value: unknown) =>
  !Array.isArray(filter) || filter.includes(value);

export const classicSystemLog: ConsoleModule = {
  api: classicV2,
  routes: [
    {
      on: 'POST /site/{site}/system-log/all',
      when: ({ console }) => atLeast(console.networkVersion, '9'),
      handle(call) {
        const asked = numbersIn(
          call.body,
          'timestampFrom',
          'timestampTo',
          'pageNumber',
          'pageSize',
        );
        const { severities, categories, subcategories } = fieldsOf(call.body);
        const size = Math.min(asked.pageSize, LARGEST_PAGE);
        const site = classicSite(call);
        const entries: SystemLogRow[] = [
          ...adminActivityAt(site),
          ...happenings(site).map(systemEntry),
          ...threatLogEntries(site),
        ];
        const all = entries
          .filter(({ timestamp: time }) => time >= asked.timestampFrom && time <= asked.timestampTo)
          .sort((one, other) => other.timestamp - one.timestamp)
          .filter(
            (entry) =>
              isAmong(severities, entry.severity) &&
              isAmong(categories, entry.category) &&
              isAmong(subcategories, entry.subcategory),
          );
        return json({
          data: all.slice(asked.pageNumber * size, (asked.pageNumber + 1) * size),
          page_number: asked.pageNumber,
          total_page_count: Math.ceil(all.length / size),
          total_element_count: all.length,
        });
      },
    },
  ],
};

const beforeTen = ({ console }: ConsoleContext) => !atLeast(console.networkVersion, '10');

export const classicEvents: ConsoleModule = {
  api: classic,
  routes: [
    {
      on: 'POST /s/{site}/stat/event',
      when: beforeTen,
      handle(call) {
        const { within, _start, _limit } = numbersIn(call.body, 'within', '_start', '_limit');
        const since = Date.now() - within * HOUR;
        const recent = happenings(classicSite(call)).filter(({ time }) => time >= since);
        return rows(recent.slice(_start, _start + _limit).map(event));
      },
    },
    {
      on: 'POST /s/{site}/stat/ips/event',
      handle(call) {
        const { start, end, _limit } = numbersIn(call.body, 'start', 'end', '_limit');
        const events = threatEvents(classicSite(call), call.console.networkVersion);
        return rows(events.filter(({ time }) => time >= start && time <= end).slice(0, _limit));
      },
    },
    {
      on: 'GET /s/{site}/list/alarm',
      when: beforeTen,
      handle(call) {
        const grave = happenings(classicSite(call)).filter(({ kind }) =>
          KINDS[kind][1].endsWith('HIGH'),
        );
        return rows(grave.map((one) => ({ ...event(one), archived: false })));
      },
    },
  ],
};
