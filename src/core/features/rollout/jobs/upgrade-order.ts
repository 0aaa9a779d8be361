// The order in which a site's devices can restart without pulling the cable from under each other.
import { isGateway } from '../../../unifi/gateway.ts';
import type { Device } from '../../../unifi/model.ts';
import { DEVICE_ROLES, roleOf } from '../../../unifi/role.ts';
import type { Topology } from '../../../unifi/topology.ts';
import { groupBy } from '../../../util/lists.ts';

/** Groups that go one after another. None holds a device and one that depends on it. */
export function upgradeStages<Node extends Device>(topology: Topology<Node>, devices: Node[]) {
  const placed = devices.map((device) => {
    const role = roleOf(device);
    const path = topology.upstream(device);
    const rank = DEVICE_ROLES.indexOf(role);
    // Where the cabling is not known, what depends on a device is not either, so it goes alone.
    const top = path.at(-1) ?? device;
    const alone =
      topology.isLooped(device) || role === 'gateway' || (role !== 'ap' && !isGateway(top));
    const stage = alone ? device : `${rank} ${path.length}`;
    return { device, rank, depth: path.length, stage };
  });
  placed.sort((one, other) => one.rank - other.rank || other.depth - one.depth);
  const stages = groupBy(placed, ({ stage }) => stage);
  return [...stages.values()].map((stage) => stage.map(({ device }) => device));
}
