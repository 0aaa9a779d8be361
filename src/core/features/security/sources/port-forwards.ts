import { isOpenToAll } from '../../../products/network/firewall/port-forward-sources.ts';
import { boolean, text } from '../../../unifi/decode/fields.ts';
import { orElse } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { defineSource } from '../../findings/source.ts';
import { networks } from './networks.ts';
import { settings } from './settings.ts';
import { identityOf, siteRows } from './site-rows.ts';

export type OpenForward = ReturnType<typeof decodeForward>;

const decodeForward = (row: JsonObject) => ({
  ...identityOf(row),
  protocol: text(row.proto) ?? 'tcp_udp',
  port: text(row.dst_port),
  host: text(row.fwd) ?? 'a host',
  hostPort: text(row.fwd_port),
});

export const openForwards = defineSource('the port forwards', async (reader) =>
  (await siteRows(reader, '/rest/portforward')).filter(isOpenToAll).map(decodeForward),
);

export const upnpEnabled = defineSource('the settings', async (reader) => {
  const { upnpOnWan } = await reader.get(networks);
  return upnpOnWan || (await reader.get(settings)).upnpEnabled;
});

/** Null if they cannot be read, which leaves the port forwards to be judged. */
export const upnpLeases = defineSource('the UPnP leases', (reader) => {
  const read = async () => {
    if ((await reader.get(upnpEnabled)) === false) return [];
    const rows = await siteRows(reader, '/stat/portforward');
    return rows.filter(({ is_upnp }) => boolean(is_upnp)).map(decodeForward);
  };
  return orElse(read(), null);
});
