// What has happened lately in the demo fleet: clients that left, and threats.
import { threatsOf } from '../console/classic/threats.ts';
import { Random } from '../state/random.ts';
import type { Fleet, Site } from '../state/types.ts';

const HOUR = 3_600_000;

export function addDemoActivity({ consoles }: Fleet): void {
  const sitesOf = (name: string) => consoles.find((one) => one.name === name)?.sites ?? [];
  for (const site of sitesOf('harbour-dental')) addDeparted(site, 'Locum laptop', 'WIRELESS', 20);
  for (const site of sitesOf('tern-freight')) {
    addDeparted(site, 'Weighbridge PC', 'WIRED', 3);
    addThreats(site);
  }
}

function addDeparted(site: Site, name: string, type: 'WIRED' | 'WIRELESS', hoursAgo: number): void {
  const similar = site.clients.find((client) => client.type === type);
  if (!similar?.uplink) return;
  const random = new Random(`${site.seed}/${name}`);
  site.clients.push({
    ...similar,
    id: random.uuid(),
    name,
    hostname: name.toLowerCase().replaceAll(' ', '-'),
    mac: random.mac(),
    ip: '10.20.0.201',
    connected: false,
    connectedAt: site.createdAt - hoursAgo * HOUR,
    uplink: { ...similar.uplink, port: type === 'WIRED' ? 20 : null },
  });
}

function addThreats(site: Site): void {
  const [till = '', laptop = ''] = site.clients.map(({ ip }) => ip);
  threatsOf(site).push(
    {
      time: site.createdAt - 2 * HOUR,
      source: laptop,
      destination: '192.0.2.66',
      port: 443,
      signature: 'Known malware server',
      blocked: true,
    },
    {
      time: site.createdAt - 31 * HOUR,
      source: '192.0.2.140',
      destination: till,
      port: 22,
      signature: 'SSH scan',
      blocked: true,
    },
  );
}
