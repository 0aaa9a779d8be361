// `stat/rogueap`: other people's Wi-Fi, with a row for each access point that hears it.
import { isAdopted, isDown, seconds } from '../../state/facts.ts';
import { slot } from '../../state/slot.ts';
import type { Site } from '../../state/types.ts';
import type { ConsoleModule } from '../context.ts';
import { classic, classicSite, rows } from './api.ts';
import { numbersIn } from './log.ts';

/** All are faint, and so harmless. The signal is as the site's first access point hears it. */
export const neighboursOf = slot('neighbours', (_: Site, random) =>
  [
    { essid: 'Flat 2', band: 'ng', channel: 1, bw: 20, security: 'WPA2-Personal (AES/CCMP)' },
    { essid: 'Corner Shop Free', band: 'ng', channel: 11, bw: 20, security: 'Open' },
    { essid: '', band: 'na', channel: 44, bw: 80, security: 'WPA2-Personal (AES/CCMP)' },
  ].map((network) => ({
    ...network,
    bssid: random.mac(),
    signal: -random.integer(78, 88),
    is_rogue: false,
  })),
);

export const classicNeighbours: ConsoleModule = {
  api: classic,
  routes: [
    {
      on: 'POST /s/{site}/stat/rogueap',
      handle(call) {
        numbersIn(call.body, 'within');
        const site = classicSite(call);
        const aps = site.devices.filter(
          (one) => one.kind === 'ap' && isAdopted(one) && !isDown(one),
        );
        return rows(
          aps.slice(0, 2).flatMap(({ mac }, index) =>
            neighboursOf(site).map((neighbour) => ({
              ...neighbour,
              ap_mac: mac,
              signal: neighbour.signal - 6 * index,
              is_ubnt: false,
              last_seen: seconds(Date.now()) - 300,
            })),
          ),
        );
      },
    },
  ],
};
