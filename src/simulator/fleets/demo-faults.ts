// A fault for each diagnosis. Harbour Dental, Alder Law and Wren Books have none.
import type { Client, ClientLink, Fleet, Site } from '../state/types.ts';
import { addDemoExposures } from './demo-exposures.ts';

const LABEL_PRINTER = {
  id: '5a1e07c2-3b64-4d19-8f70-c2d9a4e6b013',
  name: 'Label printer',
  hostname: 'label-printer',
  mac: '02:5a:1e:07:c2:3b',
  ip: '10.20.0.200',
  connected: false,
};

export function addDemoFaults({ consoles }: Fleet): void {
  addDemoExposures(consoles);
  const siteOf = (console: string, name = 'Default') => named(named(consoles, console).sites, name);

  const hotel = siteOf('juniper-hotel');
  Object.assign(named(hotel.devices, 'AP 14'), {
    uplink: { deviceId: named(hotel.devices, 'Reception AP').id, port: null },
    meshSignalDbm: -78,
  });
  for (const ap of ['Kitchen AP', 'Meeting room AP']) {
    named(hotel.devices, ap).interference = { radio: 'ng', channel: 6, percent: 68 };
  }

  const freight = siteOf('tern-freight');
  named(freight.devices, 'Dock switch').cable = { speedMbps: 100, errors: 91_400 };
  named(freight.clients, 'Printer').cable = { dropsPerDay: 140 };

  const office = siteOf('hosted', 'Head Office');
  for (const uplink of office.uplinks) uplink.latencyMs = 240;
  named(office.clients, 'Front till').ip = '169.254.17.80';
  setLink(named(office.clients, 'Tablet'), { retryPercent: 44 });
  const printer = named(office.clients, 'Printer');
  printer.cable = { speedMbps: 10, fullDuplex: false };
  setLink(printer, { rateMbps: 10 });

  const gym = siteOf('hosted', 'Quarry Gym');
  gym.clients.push({
    ...named(gym.clients, 'Printer'),
    ...LABEL_PRINTER,
    uplink: { deviceId: named(gym.devices, 'Core switch').id, port: 20 },
  });

  const school = siteOf('hosted', 'Millbrook School');
  named(school.devices, 'Dock switch').poeBudgetWatts = 32;
  named(school.devices, 'Upstairs switch').cable = { speedMbps: 100 };
  for (const [index, client] of sharingAccessPoint(school, 'Laptop').slice(0, 4).entries()) {
    setLink(client, { radio: 'na', signalDbm: -83 + index, retryPercent: 34 });
  }
}

function named<Thing extends { name: string }>(things: Thing[], name: string): Thing {
  const thing = things.find((one) => one.name === name);
  if (!thing) throw new Error(`The demo has nothing named ${name}.`);
  return thing;
}

function setLink(client: Client, link: Partial<ClientLink>): void {
  client.link = { ...client.link, ...link };
}

function sharingAccessPoint({ clients }: Site, name: string): Client[] {
  const apId = named(clients, name).uplink?.deviceId;
  return clients.filter(({ uplink }) => uplink?.deviceId === apId);
}
