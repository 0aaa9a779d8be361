import { openStore } from './demo-store.ts';
import { DEMO_SITE_LABELS, demoFleet } from './fleets/demo-fleet.ts';
import { type ControllerRow, Simulator } from './simulator.ts';

export interface Demo {
  /** The same in every run, so they can be registered once. */
  controllers: ControllerRow[];
  siteLabels: { site: string; labels: Record<string, string> }[];
  /** Where to dial for one of the controllers' host names; undefined for any other name. */
  addressOverride: (hostname: string) => { host: string; port: number } | undefined;
  close: () => Promise<void>;
}

/** Serves the demo fleet from this process, keeping its state in `directory`. */
export async function openDemo(directory: string): Promise<Demo> {
  const spec = demoFleet();
  const simulator = await Simulator.start(
    { ...spec, logLimit: 0 },
    await openStore(directory, spec),
  );
  const addresses = new Map<string, { host: string; port: number }>();
  /** Ports change from run to run, so each goes by a host name that does not. */
  const named = (name: string, url: string) => {
    const { hostname, port } = new URL(url);
    addresses.set(`${name}.demo.invalid`, { host: hostname, port: Number(port) });
    return `https://${name}.demo.invalid`;
  };
  return {
    controllers: simulator.controllers.map((row) => ({
      ...row,
      url: named(row.name, row.url),
      ...(row.access_url && { access_url: named(`access.${row.name}`, row.access_url) }),
    })),
    siteLabels: DEMO_SITE_LABELS,
    addressOverride: (hostname) => addresses.get(hostname),
    close: () => simulator.close(),
  };
}
