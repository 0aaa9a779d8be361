// The order in which a site's devices can restart without pulling the cable from under each other.
import { isGateway } from '../../../unifi/gateway.ts';
import type { Device } from '../../../unifi/model.ts';
import { DEVICE_ROLES, roleOf } from '../../../unifi/role.ts';
import { groupBy } from '../../../util/lists.ts';

export class Topology<Node extends Device> {
  /** For each device, those through which it reaches the network, nearest first. */
  readonly #paths = new Map<Node, Node[]>();
  readonly #looped = new Set<Node>();

  constructor(devices: Node[]) {
    const byMac = new Map<unknown, Node>(devices.map((device) => [device.macAddress, device]));
    byMac.delete(null);
    for (const device of devices) {
      const seen = new Set([device]);
      let next = byMac.get(device.uplinkMacAddress);
      for (; next && !seen.has(next); next = byMac.get(next.uplinkMacAddress)) seen.add(next);
      if (next) this.#looped.add(device);
      this.#paths.set(device, [...seen].slice(1));
    }
  }

  /** All that are cut off while `device` is away. */
  dependants(device: Node): Node[] {
    return [...this.#paths].filter(([, path]) => path.includes(device)).map(([one]) => one);
  }

  /** Groups that go one after another. None holds a device and one that depends on it. */
  stages(devices: Node[]): Node[][] {
    const placed = devices.map((device) => {
      const role = roleOf(device);
      const path = this.#paths.get(device) ?? [];
      const rank = DEVICE_ROLES.indexOf(role);
      // Where the cabling is not known, what depends on a device is not either, so it goes alone.
      const top = path.at(-1) ?? device;
      const alone =
        this.#looped.has(device) || role === 'gateway' || (role !== 'ap' && !isGateway(top));
      const stage = alone ? device : `${rank} ${path.length}`;
      return { device, rank, depth: path.length, stage };
    });
    placed.sort((one, other) => one.rank - other.rank || other.depth - one.depth);
    const stages = groupBy(placed, ({ stage }) => stage);
    return [...stages.values()].map((stage) => stage.map(({ device }) => device));
  }
}
