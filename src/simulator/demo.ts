import { openStore } from './demo-store.ts';
import { demoFleet } from './fleets/demo-fleet.ts';
import { type ControllerRow, Simulator } from './simulator.ts';

export interface Demo {
  /** The same in every run, so they can be registered once. */
  controllers: ControllerRow[];
  /** Where to dial for one of the controllers' host names; undefined for any other name. */
  addressOverride: (hostname: string) => { host: string; port: number } | undefined;
  close: () => Promise<void>;
}

const hostnameOf = (controller: ControllerRow) => `${controller.name}.demo.invalid`;

/** Serves the demo fleet from this process, keeping its state in `directory`. */
export async function openDemo(directory: string): Promise<Demo> {
  const spec = demoFleet();
  const simulator = await Simulator.start(
    { ...spec, logLimit: 0 },
    await openStore(directory, spec),
  );
  const { controllers } = simulator;
  const addresses = new Map(
    controllers.map((row) => {
      const { hostname, port } = new URL(row.url);
      return [hostnameOf(row), { host: hostname, port: Number(port) }];
    }),
  );
  return {
    controllers: controllers.map((row) => ({ ...row, url: `https://${hostnameOf(row)}` })),
    addressOverride: (hostname) => addresses.get(hostname),
    close: () => simulator.close(),
  };
}
