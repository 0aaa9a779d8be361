// Which checks each diagnosis runs, in the order of the path to the internet.
import { badCable, flappingPort, slowUplink } from './checks/cables.ts';
import { clientOffline, highRetries, noAddress, slowLink, weakSignal } from './checks/client.ts';
import { deviceOffline, poeBudget } from './checks/devices.ts';
import { wanDown, poorInternet } from './checks/internet.ts';
import { crowdedChannel, poorMesh, weakCoverage } from './checks/wifi.ts';

/** A client's diagnosis runs these too, on the part of the site that carries its traffic. */
export const SITE_CHECKS = [
  weakCoverage,
  crowdedChannel,
  poorMesh,
  deviceOffline,
  badCable,
  flappingPort,
  slowUplink,
  wanDown,
  poorInternet,
  poeBudget,
];

export const CLIENT_CHECKS = [clientOffline, noAddress, weakSignal, highRetries, slowLink];
