// Traffic by client and application, which only a site with a gateway measures.
import { json, Refusal } from '../../server/messages.ts';
import { linkOf } from '../../state/client-links.ts';
import { atLeast, connectedClients, gatewayOf, reading } from '../../state/facts.ts';
import type { Client, Site } from '../../state/types.ts';
import type { ConsoleModule } from '../context.ts';
import { classic, classicSite, classicV2, rows } from './api.ts';

const DAY = 86_400_000;

/** YouTube, BitTorrent, SMTP and FTP in the catalogue, and then what is unidentified. */
const APPLICATIONS = [
  { category: 4, application: 112 },
  { category: 1, application: 2 },
  { category: 5, application: 1 },
  { category: 3, application: 1 },
];
const UNIDENTIFIED = { category: 255, application: 65_535 };

/** Its totals count as a day's traffic. */
function usageOf(client: Client, days: number) {
  const { downloadBytes, uploadBytes } = linkOf(client);
  const favourite = APPLICATIONS[Math.max(0, reading(client.id, -3, 3))] ?? UNIDENTIFIED;
  return [
    { ...favourite, share: 0.75 },
    { ...UNIDENTIFIED, share: 0.25 },
  ].map(({ share, ...ids }) => {
    const bytes_received = Math.round(downloadBytes * share * days);
    const bytes_transmitted = Math.round(uploadBytes * share * days);
    const total_bytes = bytes_received + bytes_transmitted;
    return { ...ids, bytes_received, bytes_transmitted, total_bytes };
  });
}

const measuredClients = (site: Site) => (gatewayOf(site) ? connectedClients(site) : []);

export const classicTraffic: ConsoleModule = {
  api: classicV2,
  routes: [
    {
      on: 'GET /site/{site}/traffic',
      when: ({ console }) => atLeast(console.networkVersion, '9.1'),
      query: ['start', 'end', 'includeUnidentified'],
      handle(call) {
        const days = (Number(call.query.get('end')) - Number(call.query.get('start'))) / DAY;
        if (!(days > 0)) throw new Refusal(400, 'start must be before end');
        return json({
          client_usage_by_app: measuredClients(classicSite(call)).map((client) => ({
            client: { mac: client.mac, name: client.name, hostname: client.hostname },
            usage_by_app: usageOf(client, Math.round(days * 100) / 100),
          })),
        });
      },
    },
  ],
};

export const classicDpi: ConsoleModule = {
  api: classic,
  routes: [
    {
      on: 'POST /s/{site}/stat/stadpi',
      handle(call) {
        // From Network 9.1 the path answers, with nothing.
        if (atLeast(call.console.networkVersion, '9.1')) return rows([]);
        return rows(
          measuredClients(classicSite(call)).map((client) => ({
            mac: client.mac,
            by_app: usageOf(client, 1).map((usage) => ({
              app: usage.application,
              cat: usage.category,
              rx_bytes: usage.bytes_received,
              tx_bytes: usage.bytes_transmitted,
            })),
          })),
        );
      },
    },
  ],
};
