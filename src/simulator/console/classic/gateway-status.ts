// What a gateway measures: its speed tests, and the state of its VPN tunnels.
import { json, Refusal } from '../../server/messages.ts';
import { vpnTunnelsOf } from '../../state/configuration.ts';
import {
  atLeast,
  gatewayOf,
  isDown,
  legacyId,
  reading,
  seconds,
  uplinksOf,
} from '../../state/facts.ts';
import { slot } from '../../state/slot.ts';
import type { Site } from '../../state/types.ts';
import type { ConsoleContext, ConsoleModule } from '../context.ts';
import { classicSite, classicV2 } from './api.ts';
import type { Commands } from './command.ts';

const DAY = 86_400_000;

/** Over the line in use. With no line, a test gives zeros. */
function measure(site: Site, time: number) {
  const line = uplinksOf(site).find(({ active }) => active);
  return {
    time,
    wan_networkgroup: line?.key ?? 'WAN',
    download_mbps: line ? reading(line.id, 2, 9) * 94 : 0,
    upload_mbps: line ? 94 : 0,
    latency_ms: line?.latencyMs ?? 0,
  };
}

/** Oldest first. One whose time is still to come is running. */
const speedTestsOf = slot('speed-tests', (site: Site) =>
  gatewayOf(site) ? [measure(site, site.createdAt - DAY / 2)] : [],
);

const finishedTests = (site: Site) => speedTestsOf(site).filter(({ time }) => time <= Date.now());

/** The part of a gateway's device row that describes the latest test, on whichever line. */
export function speedTestStatus(site: Site) {
  const latest = finishedTests(site).at(-1);
  return {
    rundate: seconds(latest?.time ?? 0),
    xput_download: latest?.download_mbps ?? 0,
    xput_upload: latest?.upload_mbps ?? 0,
    latency: latest?.latency_ms ?? 0,
  };
}

export const speedTestCommands: Commands = {
  speedtest({ site, console }) {
    const gateway = gatewayOf(site);
    if (!gateway || isDown(gateway)) throw new Refusal(400, 'No gateway', 'api.err.InvalidTarget');
    // `rundate` is in whole seconds, so two tests never end in the same one.
    const earliest = (speedTestsOf(site).at(-1)?.time ?? 0) + 1000;
    speedTestsOf(site).push(measure(site, Math.max(earliest, Date.now() + console.restartMs)));
  },
};

const fromNine = ({ console }: ConsoleContext) => atLeast(console.networkVersion, '9');

export const classicGatewayStatus: ConsoleModule = {
  api: classicV2,
  routes: [
    {
      on: 'GET /site/{site}/speedtest',
      when: fromNine,
      handle: (call) => json({ data: finishedTests(classicSite(call)) }),
    },
    {
      on: 'GET /site/{site}/vpn/connections',
      when: fromNine,
      handle(call) {
        const site = classicSite(call);
        const isUp = !site.tunnelsDown && uplinksOf(site).some(({ active }) => active);
        const connections = vpnTunnelsOf(site).map(({ id }) => ({
          network_id: legacyId(id),
          status: isUp ? 'CONNECTED' : 'CONNECTING',
        }));
        return json({ connections: gatewayOf(site) ? connections : [] });
      },
    },
  ],
};
