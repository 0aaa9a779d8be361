// What diagnoses read: three requests for a site, whatever its size.
import { classicSitePath } from '../../unifi/api-router.ts';
import { classicHealth } from '../../unifi/decode/classic-health.ts';
import { bandOf } from '../../unifi/decode/classic.ts';
import { boolean, mac } from '../../unifi/decode/fields.ts';
import { defineSource, type SiteReader } from '../findings/source.ts';
import { deviceReadings, signalOf } from './device-readings.ts';
import { siteNetwork } from './site-network.ts';

const rowsAt = ({ api, site }: SiteReader, path: string) =>
  api.classic.rows({ path: classicSitePath(site) + path });

export const network = defineSource('the devices', async (reader) =>
  siteNetwork(deviceReadings(await rowsAt(reader, '/stat/device'))),
);

export const wirelessClients = defineSource('the clients', async (reader) =>
  (await rowsAt(reader, '/stat/sta'))
    .filter((row) => boolean(row.is_wired) === false)
    .map((row) => ({
      apMac: mac(row.ap_mac),
      band: bandOf(row.radio),
      signalDbm: signalOf(row.signal),
    })),
);

export const internet = defineSource("the internet connection's state", async (reader) =>
  classicHealth(await rowsAt(reader, '/stat/health')),
);
