// A site's wiring: which device reaches the network through which.
import { groupBy } from '../util/lists.ts';

/** Any device. An uplink may be missing, name a device that is not listed, or form a loop. */
export interface TopologyNode {
  macAddress: string | null;
  uplinkMacAddress?: unknown;
}

export class Topology<Node extends TopologyNode> {
  readonly devices: Node[];
  readonly #byMac = new Map<unknown, Node>();
  /** For each device, those through which it reaches the network, nearest first. */
  readonly #paths = new Map<Node, Node[]>();
  readonly #looped = new Set<Node>();

  constructor(devices: Node[]) {
    this.devices = devices;
    for (const device of devices) if (device.macAddress) this.#byMac.set(device.macAddress, device);
    for (const device of devices) {
      const seen = new Set([device]);
      let next = this.withMac(device.uplinkMacAddress);
      for (; next && !seen.has(next); next = this.withMac(next.uplinkMacAddress)) seen.add(next);
      if (next) this.#looped.add(device);
      this.#paths.set(device, [...seen].slice(1));
    }
  }

  withMac(mac: unknown): Node | undefined {
    return this.#byMac.get(mac);
  }

  /** The devices through which `device` reaches the network, nearest first. */
  upstream(device: Node): Node[] {
    return this.#paths.get(device) ?? [];
  }

  /** Whether its uplinks lead round in a circle, as stale ones can after recabling. */
  isLooped(device: Node): boolean {
    return this.#looped.has(device);
  }

  /** Undefined at the top of the tree. A device within a loop counts as being at the top. */
  parent(device: Node): Node | undefined {
    const [parent] = this.upstream(device);
    return parent && this.upstream(parent).includes(device) ? undefined : parent;
  }

  /** All that are cut off while `device` is away. */
  dependants(device: Node): Node[] {
    return [...this.#paths].filter(([, path]) => path.includes(device)).map(([one]) => one);
  }

  /** Every device once, each followed by those that hang from it. */
  depthFirst(): { device: Node; depth: number }[] {
    const children = groupBy(this.devices, (device) => this.parent(device));
    const below = (parent: Node | undefined, depth: number): { device: Node; depth: number }[] =>
      (children.get(parent) ?? []).flatMap((device) => [
        { device, depth },
        ...below(device, depth + 1),
      ]);
    return below(undefined, 0);
  }

  /**
   * Groups offline devices by cause. The cause is the highest in an unbroken chain of offline
   * devices: one that is online shows that whatever is above it is not to blame.
   */
  outages(offline: Node[]): { cause: Node; behind: Node[] }[] {
    const isOffline = new Set(offline);
    const causeOf = (device: Node): Node => {
      const parent = this.parent(device);
      return parent && isOffline.has(parent) ? causeOf(parent) : device;
    };
    return [...groupBy(offline, causeOf)].map(([cause, group]) => ({
      cause,
      behind: group.filter((device) => device !== cause),
    }));
  }
}
