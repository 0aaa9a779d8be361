// `stat/report`: the controller's own history, which follows the working day.
import { fieldsOf, Refusal } from '../../server/messages.ts';
import { linkOf } from '../../state/client-links.ts';
import { connectedClients, gatewayOf, isDown, reading } from '../../state/facts.ts';
import type { Client, Site } from '../../state/types.ts';
import type { ConsoleModule } from '../context.ts';
import { classic, classicSite, rows } from './api.ts';
import { numbersIn } from './log.ts';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

const INTERVALS: Record<string, { step: number; kept: number }> = {
  '5minutes': { step: HOUR / 12, kept: DAY },
  hourly: { step: HOUR, kept: 7 * DAY },
  daily: { step: DAY, kept: 90 * DAY },
};

/** `load` is between 0 and 1, and `days` is the length of the bucket. */
type Subject = [oid: string, figures: (load: number, days: number) => Record<string, number>];

function loadAt(time: number, step: number): number {
  const date = new Date(time);
  if (step === DAY) return date.getUTCDay() % 6 === 0 ? 0.2 : 0.55;
  const daylight = Math.max(0, Math.sin(((date.getUTCHours() - 6) / 14) * Math.PI));
  return 0.1 + 0.8 * daylight + 0.1 * Math.abs(Math.sin(time / step));
}

const bytesOf = (clients: Client[], direction: 'downloadBytes' | 'uploadBytes') =>
  clients.reduce((total, client) => total + linkOf(client)[direction], 0);

const SCOPES: Record<string, (site: Site) => Subject[]> = {
  site(site) {
    const clients = connectedClients(site);
    const [down, up] = [bytesOf(clients, 'downloadBytes'), bytesOf(clients, 'uploadBytes')];
    const figures: Subject[1] = (load, days) => ({
      num_sta: Math.round(clients.length * load),
      ...(gatewayOf(site) && {
        'wan-rx_bytes': 2 * down * load * days,
        'wan-tx_bytes': 2 * up * load * days,
      }),
    });
    return [[site.legacyId, figures]];
  },
  gw: (site) =>
    site.devices
      .filter((device) => device.kind === 'gateway' && !isDown(device))
      .map(({ id, mac }) => [mac, (load) => ({ cpu: 4 + 26 * load, mem: reading(id, 35, 70) })]),
  ap: (site) =>
    site.devices
      .filter((device) => device.kind === 'ap' && !isDown(device))
      .map(({ id, mac }) => {
        const clients = connectedClients(site).filter(({ uplink }) => uplink?.deviceId === id);
        const figures: Subject[1] = (load, days) => ({
          num_sta: Math.round(clients.length * load),
          bytes: 2 * bytesOf(clients, 'downloadBytes') * load * days,
          'ng-cu_total': reading(id, 8, 20) + 10 * load,
          'na-cu_total': reading(id, 1, 5) + 15 * load,
        });
        return [mac, figures];
      }),
  user: (site) =>
    connectedClients(site)
      .filter(({ type }) => type === 'WIRELESS')
      .map((client) => {
        const { signalDbm, rateMbps } = linkOf(client);
        const figures: Subject[1] = (load) => ({
          signal: signalDbm + 3 - 6 * load,
          tx_rate: rateMbps * 1000 * (1.1 - load / 5),
        });
        return [client.mac, figures];
      }),
};

export const classicReports: ConsoleModule = {
  api: classic,
  routes: [
    {
      on: 'POST /s/{site}/stat/report/{report}',
      handle(call) {
        const [intervalName = '', scope = ''] = call.param('report').split('.');
        const [interval, subjectsOf] = [INTERVALS[intervalName], SCOPES[scope]];
        const { attrs, mac } = fieldsOf(call.body);
        if (!interval || !subjectsOf) throw new Refusal(404, 'No such report');
        if (!Array.isArray(attrs)) throw new Refusal(400, 'attrs must be a list');
        const { start, end } = numbersIn(call.body, 'start', 'end');
        const { step, kept } = interval;
        // Only whole buckets are reported.
        const first = Math.ceil(Math.max(start, Date.now() - kept) / step);
        const length = Math.max(0, Math.floor(Math.min(end, Date.now()) / step) - first);
        const times = Array.from({ length }, (_, index) => (first + index) * step);
        const subjects = subjectsOf(classicSite(call)).filter(([oid]) => !mac || oid === mac);
        return rows(
          subjects.flatMap(([oid, figures]) =>
            times.map((time) => {
              // Even the time is left out unless it is asked for.
              const all = Object.entries({ time, ...figures(loadAt(time, step), step / DAY) });
              const asked = all.filter(([name]) => attrs.includes(name));
              return { o: scope, oid, ...Object.fromEntries(asked) };
            }),
          ),
        );
      },
    },
  ],
};
