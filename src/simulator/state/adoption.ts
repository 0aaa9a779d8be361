// Devices joining and leaving a site.
import { isAdopted, isDown } from './facts.ts';
import { restart } from './restarts.ts';
import type { Console, Device, Fleet, Site } from './types.ts';

export const waitingDevices = ({ sites }: Console): Device[] =>
  sites.flatMap(({ devices }) => devices.filter((device) => !isAdopted(device)));

/** It moves to `site` from whichever heard it first. */
export function adopt(fleet: Fleet, console: Console, site: Site, device: Device): void {
  for (const other of console.sites) other.devices = other.devices.filter((one) => one !== device);
  site.devices.push(device);
  restart(fleet, console, device);
  device.state = 'ADOPTING';
}

/** One that hears of it resets itself, and waits to be adopted again. */
export function unadopt(site: Site, device: Device): void {
  if (isDown(device)) site.devices = site.devices.filter((one) => one !== device);
  else device.state = 'PENDING_ADOPTION';
}
