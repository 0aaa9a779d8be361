// Whether each site-to-site tunnel is up, which neither API's list of tunnels says.
import { type Place, siteOf } from '../../../resources/place.ts';
import { classicV2Path } from '../../../unifi/api-router.ts';
import { classicHealth } from '../../../unifi/decode/classic-health.ts';
import { boolean, object, objects, text } from '../../../unifi/decode/fields.ts';
import { orElse } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { siteRows } from '../site.ts';
import { NETWORK_ROWS } from './classic-fields.ts';

/** Adds `state`: `up`, `down`, `disabled`, or null where the controller does not say. */
export async function withTunnelStates(tunnels: JsonObject[], place: Place): Promise<JsonObject[]> {
  if (tunnels.length === 0) return tunnels;
  const here = { api: place.api, site: siteOf(place) };
  const path = `${classicV2Path(here.site)}/vpn/connections`;
  const [networks, reply, health] = await Promise.all([
    orElse(siteRows(here, NETWORK_ROWS), []),
    orElse(place.api.classic.request({ path }), {}),
    orElse(siteRows(here, '/stat/health'), []),
  ]);
  const connections = objects(object(reply).connections);
  // An older controller only counts them, which settles each where all are alike.
  const { up = 0, down = 0 } = classicHealth(health).tunnels ?? {};
  const stateOfAll = up > 0 === down > 0 ? null : up > 0 ? 'up' : 'down';

  const rows = networks.filter(({ purpose }) => purpose === 'site-vpn');
  const stateOf = ({ id, name }: JsonObject) => {
    const row =
      rows.find((one) => one._id === id || one.external_id === id) ??
      rows.find((one) => one.name === name);
    if (boolean(row?.enabled) === false) return 'disabled';
    const status = row && text(connections.find((one) => one.network_id === row._id)?.status);
    if (!status) return stateOfAll;
    return status === 'CONNECTED' ? 'up' : 'down';
  };
  return tunnels.map((tunnel) => ({ ...tunnel, state: stateOf(tunnel) }));
}
