// Which checks each diagnosis runs, in the order of the path to the internet.
import { badCable, flappingPort, slowUplink } from './checks/cables.ts';
import { clientOffline, highRetries, noAddress, slowLink, weakSignal } from './checks/client.ts';
import { deviceOffline, poeBudget } from './checks/devices.ts';
import { wanDown, poorInternet } from './checks/internet.ts';
import { crowdedChannel, poorMesh, weakCoverage } from './checks/wifi.ts';

/** These affect every client whose traffic passes through the faulty part. */
export const PATH_CHECKS = [
  crowdedChannel,
  poorMesh,
  deviceOffline,
  badCable,
  flappingPort,
  slowUplink,
  wanDown,
  poorInternet,
];

export const SITE_CHECKS = [weakCoverage, ...PATH_CHECKS, poeBudget];

export const CLIENT_CHECKS = [clientOffline, noAddress, weakSignal, highRetries, slowLink];
