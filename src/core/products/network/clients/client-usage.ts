// How much each client of a site has sent and received, and with which applications.
import { unlessAbsent } from '../../../unifi/absent-path.ts';
import { classicV2Path } from '../../../unifi/api-router.ts';
import { classicClient } from '../../../unifi/decode/classic.ts';
import { epochTime, mac, number, object, objects, text } from '../../../unifi/decode/fields.ts';
import { orElse } from '../../../util/errors.ts';
import { sum } from '../../../util/sum.ts';
import { querySite, type SiteApi, siteRows } from '../site.ts';
import { applicationId } from './applications.ts';

export interface Usage {
  download_bytes: number;
  upload_bytes: number;
}

export interface ClientUsage extends Usage {
  name: string | null;
  mac: string | null;
  /** When the count began. */
  since: string | null;
  applications: (Usage & { id: number })[];
}

export const totalOf = (usage: Usage) => usage.download_bytes + usage.upload_bytes;

const applicationUsage = (category: unknown, application: unknown, down: unknown, up: unknown) => ({
  id: applicationId(number(category), number(application)),
  download_bytes: number(down) ?? 0,
  upload_bytes: number(up) ?? 0,
});

/** The gateway's count for the period or, where there is none, each client's own counters. */
export async function readClientUsage(place: SiteApi, since: Date): Promise<ClientUsage[]> {
  const measured = await gatewayUsage(place, since);
  return measured.length > 0 ? measured : usageSinceConnecting(place);
}

async function gatewayUsage({ api, site }: SiteApi, since: Date): Promise<ClientUsage[]> {
  const query = { start: since.getTime(), end: Date.now(), includeUnidentified: true };
  const path = `${classicV2Path(site)}/traffic`;
  const reply = object(await unlessAbsent(api.classic.request({ path, query })));
  return objects(reply.client_usage_by_app).map((row) => {
    const client = object(row.client);
    const applications = objects(row.usage_by_app).map((one) =>
      applicationUsage(one.category, one.application, one.bytes_received, one.bytes_transmitted),
    );
    return {
      name: text(client.name) ?? text(client.hostname),
      mac: mac(client.mac),
      since: since.toJSON(),
      download_bytes: sum(applications.map((one) => one.download_bytes)),
      upload_bytes: sum(applications.map((one) => one.upload_bytes)),
      applications,
    };
  });
}

async function usageSinceConnecting(place: SiteApi): Promise<ClientUsage[]> {
  const [stations, inspected] = await Promise.all([
    siteRows(place, '/stat/sta'),
    // Only a gateway before Network 9.1 fills this.
    orElse(querySite(place, '/stat/stadpi', { type: 'by_app' }), []),
  ]);
  const applicationsByMac = new Map(inspected.map((row) => [mac(row.mac), objects(row.by_app)]));
  return stations.map((station) => {
    const { name, macAddress, downloadBytes, uploadBytes } = classicClient(station);
    return {
      name,
      mac: macAddress,
      // The counters run on across roams, which `latest_assoc_time` does not.
      since: epochTime(station.assoc_time),
      download_bytes: downloadBytes ?? 0,
      upload_bytes: uploadBytes ?? 0,
      applications: (applicationsByMac.get(macAddress) ?? []).map((one) =>
        applicationUsage(one.cat, one.app, one.rx_bytes, one.tx_bytes),
      ),
    };
  });
}
