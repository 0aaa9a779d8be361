// One client's connections, disconnections and roams.
import type { SiteContext } from '../../../tool/context.ts';
import { window } from '../../../tool/inputs.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { classicV2Path } from '../../../unifi/api-router.ts';
import { bandOf } from '../../../unifi/decode/classic.ts';
import {
  epochMillisTime,
  epochTime,
  mac,
  number,
  object,
  text,
} from '../../../unifi/decode/fields.ts';
import { unlessAbsent } from '../../../unifi/absent-path.ts';
import type { JsonObject } from '../../../util/values.ts';
import { deviceNames } from '../devices/device-names.ts';
import { sinceInput } from '../since-input.ts';
import { classicOnly, onSite, querySite, requireClassic } from '../site.ts';
import { type SiteClient, clientInput, findClient } from './clients.ts';

const MOST_ENTRIES = 200;

/** In this order, since "DISCONNECTED" contains "CONNECTED". */
const EVENTS = ['roamed', 'disconnected', 'connected'];

export const listClientHistory = defineTool({
  ...onSite,
  ...classicOnly,
  name: 'list_client_history',
  tier: 'read',
  description:
    "List one client's connections, disconnections and roams, newest first, with the access point and signal at each.",
  tags: ['timeline', 'sessions', 'roaming', 'drops', 'keeps disconnecting', 'laptop', 'phone'],
  input: {
    client_id: clientInput,
    since: sinceInput('7d'),
    limit: window.limit,
  },
  async run({ client_id, since, limit }, context) {
    await requireClassic(context, "reading a client's history");
    const client = await findClient(context, client_id);
    const timeline = await readTimeline(context, client.macAddress);
    const events = timeline?.length
      ? timeline.map(timelineEvent)
      : await sessionEvents(context, client, since);
    const rows = events
      .filter(({ time }) => time !== null && new Date(time) >= since)
      .sort((one, other) => String(other.time).localeCompare(String(one.time)));

    const note = timeline?.length
      ? rows.length >= MOST_ENTRIES && `The controller gives only the latest ${MOST_ENTRIES}.`
      : rows.length > 0 && 'This controller reports sessions, which leave out roams and signal.';
    return {
      name: client.label,
      mac: client.macAddress,
      totalCount: rows.length,
      ...listOf(rows.slice(0, limit)),
      ...(note && { note }),
    };
  },
});

function readTimeline({ api, site }: SiteContext, address: string) {
  const path = `${classicV2Path(site)}/system-log/client-connection/${address}`;
  const query = { mac: address, separateConnectionSignalParam: false, limit: MOST_ENTRIES };
  return unlessAbsent(api.classic.rows({ path, query }));
}

function timelineEvent({ key, timestamp, parameters }: JsonObject) {
  const nameOf = (parameter: string) => text(object(object(parameters)[parameter]).name);
  // A figure may be followed by its unit.
  const figureOf = (parameter: string) => number(Number.parseFloat(nameOf(parameter) ?? ''));
  const kind = text(key)?.toLowerCase() ?? null;
  return {
    time: epochMillisTime(timestamp),
    event: EVENTS.find((event) => kind?.includes(event)) ?? kind,
    device_name: nameOf('DEVICE_TO') ?? nameOf('DEVICE'),
    previous_device_name: nameOf('DEVICE_FROM'),
    ssid: nameOf('WLAN'),
    band: bandOf(nameOf('RADIO_BAND')),
    channel: figureOf('CHANNEL'),
    signal_dbm: figureOf('SIGNAL_STRENGTH'),
    previous_signal_dbm: figureOf('PREVIOUS_SIGNAL_STRENGTH'),
  };
}

async function sessionEvents(context: SiteContext, client: SiteClient, since: Date) {
  // Unlike the reports, this takes seconds.
  const [start, end] = [Math.floor(since.getTime() / 1000), Math.ceil(Date.now() / 1000)];
  const [sessions, names] = await Promise.all([
    querySite(context, '/stat/session', { type: 'all', mac: client.macAddress, start, end }),
    deviceNames(context),
  ]);
  const openSince = client.connected ? Date.parse(client.connectedAt ?? '') / 1000 : Infinity;
  return sessions.flatMap((session) => {
    const [began, duration] = [number(session.assoc_time), number(session.duration)];
    if (began === null) return [];
    const device = mac(session.ap_mac ?? session.sw_mac);
    const eventAt = (seconds: number, event: string) => ({
      ...timelineEvent({}),
      time: epochTime(seconds),
      event,
      device_name: names.get(device) ?? device,
    });
    // The session that is still open has a duration too.
    const isOpen = duration === null || began + duration >= openSince;
    const ending = isOpen ? [] : [eventAt(began + duration, 'disconnected')];
    return [eventAt(began, 'connected'), ...ending];
  });
}
