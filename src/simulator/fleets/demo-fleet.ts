import type { FleetSpec } from '../state/spec.ts';
import { addDemoActivity } from './demo-activity.ts';
import { addDemoFaults } from './demo-faults.ts';

/** A controllers file cannot label a site, so these are labelled once the fleet is registered. */
export const DEMO_SITE_LABELS = [
  'Copper Kettle Cafe',
  'Quarry Gym',
  'Saffron Bakery',
  'Wren Books',
].map((site) => ({ site, labels: { kind: 'shop' } }));

/** A small service provider's customers, on an ordinary bad morning. Every business is made up. */
export const demoFleet = (): FleetSpec => ({
  seed: 'demo',
  adjust(fleet) {
    addDemoFaults(fleet);
    addDemoActivity(fleet);
  },
  accounts: [
    {
      name: 'cloud',
      labels: { contract: 'managed' },
      consoles: [
        {
          name: 'juniper-hotel',
          displayName: 'Juniper Hotel',
          applications: ['network', 'protect', 'innerspace'],
          devices: 14,
          clients: 64,
          offline: ['Lobby AP', 'Terrace AP'],
          wan: 'dual',
        },
        { name: 'copper-kettle', displayName: 'Copper Kettle Cafe', devices: 3, clients: 17 },
        {
          name: 'larkfield-vets',
          displayName: 'Larkfield Vets',
          devices: 5,
          clients: 12,
          faults: { offline: true },
        },
        { name: 'depot-recorder', displayName: 'Depot Recorder', applications: ['protect'] },
      ],
    },
  ],
  consoles: [
    {
      name: 'harbour-dental',
      displayName: 'Harbour Dental',
      labels: { customer: 'harbour-dental', region: 'south' },
      applications: ['network', 'protect', 'innerspace', 'access'],
      devices: 6,
      clients: 23,
      waiting: 1,
    },
    {
      name: 'tern-freight',
      displayName: 'Tern Freight',
      labels: { customer: 'tern-freight', region: 'north' },
      auth: 'login',
      devices: 9,
      clients: 38,
      wan: 'backup',
    },
    {
      name: 'alder-law',
      displayName: 'Alder Law',
      labels: { customer: 'alder-law', region: 'south' },
      applications: ['network', 'access'],
      networkVersion: '9.5.21',
      osVersion: '4.3.6',
      devices: 5,
      clients: 19,
      outdated: ['Gateway', 'Core switch', 'Lobby AP'],
    },
    {
      name: 'hosted',
      displayName: 'Hosted controller',
      labels: { contract: 'hosted', region: 'west' },
      kind: 'self-hosted',
      sites: [
        { name: 'Head Office', devices: 7, clients: 26 },
        { name: 'Millbrook School', devices: 12, clients: 55, outdated: 4 },
        { name: 'Quarry Gym', devices: 4, clients: 14, offline: ['Dock switch'] },
        { name: 'Saffron Bakery', devices: 3, clients: 0, offline: 3 },
        { name: 'Wren Books', devices: 3, clients: 8 },
      ],
    },
    {
      name: 'pier-kiosk',
      displayName: 'Pier Kiosk',
      labels: { customer: 'pier-kiosk', region: 'north' },
      devices: 3,
      dead: true,
    },
  ],
});
