// Where clients have been: those that left, and each one's connections and roams.
import { fieldsOf, json, Refusal } from '../../server/messages.ts';
import { linkOf } from '../../state/client-links.ts';
import { atLeast, isDown, reading, seconds } from '../../state/facts.ts';
import type { Client, Device, Site } from '../../state/types.ts';
import type { ConsoleContext, ConsoleModule } from '../context.ts';
import { classic, classicSite, classicV2, rows } from './api.ts';
import { channelOf } from './interfaces.ts';
import { numbersIn } from './log.ts';
import { hasMac, knownClient, parentOf } from './stations.ts';

const HOUR = 3_600_000;

interface Session {
  start: number;
  /** Null while it lasts. */
  end: number | null;
  device: Device | undefined;
  /** Where it began, if the client roamed halfway through. */
  roamedFrom?: Device | undefined;
}

const hasLeft = ({ connected, blocked }: Client) => !connected || blocked;

/** Yesterday's session and the latest, which led to the client being as it is now. */
function sessionsOf(site: Site, client: Client): Session[] {
  const device = parentOf(site, client);
  const otherAp = site.devices.find((one) => one.kind === 'ap' && one !== device && !isDown(one));
  const length = reading(client.id, 2, 6) * HOUR;
  const start = client.connectedAt - (hasLeft(client) ? length : 0);
  const earlierEnd = start - reading(client.id, 1, 9) * HOUR;
  const roamedFrom = client.type === 'WIRELESS' ? otherAp : undefined;
  return [
    { start, end: hasLeft(client) ? client.connectedAt : null, device },
    { start: earlierEnd - length, end: earlierEnd, device, roamedFrom },
  ];
}

function timeline(site: Site, client: Client) {
  const { radio, signalDbm } = linkOf(client);
  const named = (device?: Device) => device && { id: device.mac, name: device.name };
  const entry = (event: string, timestamp: number, device: Device | undefined, more = {}) => ({
    id: `${event}-${timestamp}`,
    key: event === 'ROAMED' ? 'CLIENT_ROAMED_2' : `CLIENT_${event}_${client.type}_2`,
    timestamp,
    parameters: {
      [event === 'ROAMED' ? 'DEVICE_TO' : 'DEVICE']: named(device),
      ...(client.type === 'WIRELESS' && {
        WLAN: { name: client.ssid },
        RADIO_BAND: { name: radio },
        CHANNEL: device && { name: String(channelOf(site, device, radio).channel) },
        SIGNAL_STRENGTH: { name: String(signalDbm) },
      }),
      ...more,
    },
  });
  return sessionsOf(site, client).flatMap(({ start, end, device, roamedFrom }) => {
    const roam = {
      DEVICE_FROM: named(roamedFrom),
      PREVIOUS_SIGNAL_STRENGTH: { name: String(signalDbm - 12) },
    };
    return [
      ...(end ? [entry('DISCONNECTED', end, device)] : []),
      ...(end && roamedFrom ? [entry('ROAMED', (start + end) / 2, device, roam)] : []),
      entry('CONNECTED', start, roamedFrom ?? device),
    ];
  });
}

function departedRow(site: Site, client: Client) {
  const { _id, ...known } = knownClient(site, client);
  const { mac, name, type } = client;
  return { ...known, id: mac, user_id: _id, display_name: name, type, status: 'offline' };
}

const fromNine = ({ console }: ConsoleContext) => atLeast(console.networkVersion, '9');

export const classicClientHistory: ConsoleModule = {
  api: classicV2,
  routes: [
    {
      on: 'GET /site/{site}/clients/history',
      when: fromNine,
      query: ['withinHours', 'onlyNonBlocked', 'includeUnifiDevices'],
      handle(call) {
        const site = classicSite(call);
        // Zero means no limit.
        const hours = Number(call.query.get('withinHours')) || Infinity;
        const withBlocked = call.query.get('onlyNonBlocked') === 'false';
        const departed = site.clients
          .filter((client) => hasMac(client) && hasLeft(client) && (withBlocked || !client.blocked))
          .map((client) => departedRow(site, client));
        return json(departed.filter((row) => row.last_seen * 1000 >= Date.now() - hours * HOUR));
      },
    },
    {
      on: 'GET /site/{site}/system-log/client-connection/{mac}',
      when: fromNine,
      query: ['mac', 'separateConnectionSignalParam', 'limit'],
      handle(call) {
        const site = classicSite(call);
        const client = site.clients.find(({ mac }) => mac === call.param('mac'));
        return json(client ? timeline(site, client).slice(0, Number(call.query.get('limit'))) : []);
      },
    },
  ],
};

export const classicSessions: ConsoleModule = {
  api: classic,
  routes: [
    {
      on: 'POST /s/{site}/stat/session',
      handle(call) {
        const site = classicSite(call);
        const asked = numbersIn(call.body, 'start', 'end');
        const { type, mac } = fieldsOf(call.body);
        if (type !== 'all') throw new Refusal(400, 'Unknown type');
        const all = site.clients
          .filter((client) => mac === undefined || client.mac === mac)
          .flatMap((client) =>
            sessionsOf(site, client).map(({ start, end, device }) => ({
              mac: client.mac,
              ip: client.ip,
              assoc_time: seconds(start),
              duration: seconds((end ?? Date.now()) - start),
              [client.type === 'WIRELESS' ? 'ap_mac' : 'sw_mac']: device?.mac,
            })),
          );
        // In seconds, unlike the reports.
        return rows(all.filter(({ assoc_time: at }) => at >= asked.start && at <= asked.end));
      },
    },
  ],
};
