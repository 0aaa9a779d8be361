// Devices that are away for a while. Their return follows from the clock, and needs no timer,
// so it also happens in a demo whose process has since ended.
import { connectedClients } from './facts.ts';
import type { Client, Console, Device, Fleet, Site } from './types.ts';

export function restart(fleet: Fleet, console: Console, device: Device): void {
  device.state = 'GETTING_READY';
  expectBack(fleet, console, device, null);
}

/** Whatever is on the port starts afresh, a device that had hung included. */
export function cyclePort(
  fleet: Fleet,
  console: Console,
  site: Site,
  { id }: Device,
  port: number,
) {
  const isOnPort = ({ uplink }: Client | Device) => uplink?.deviceId === id && uplink.port === port;
  for (const client of connectedClients(site).filter(isOnPort)) client.connectedAt = Date.now();
  for (const device of site.devices.filter(isOnPort)) restart(fleet, console, device);
}

export function upgrade(fleet: Fleet, console: Console, device: Device): void {
  device.upgradeCommands += 1;
  if (device.upgradeFault === 'ignored' || device.upgradeTo === null) return;
  device.state = 'UPDATING';
  const firmware = device.upgradeFault === 'not-installed' ? null : device.upgradeTo;
  expectBack(fleet, console, device, firmware);
}

function expectBack(fleet: Fleet, console: Console, device: Device, firmware: string | null) {
  const backAt = Date.now() + console.restartMs;
  fleet.absences.push({ console: console.name, deviceId: device.id, backAt, firmware });
}

/** Brings back the devices whose time has come. */
export function settle(fleet: Fleet): void {
  const now = Date.now();
  const due = fleet.absences.filter(({ backAt }) => backAt <= now);
  if (due.length === 0) return;
  fleet.absences = fleet.absences.filter(({ backAt }) => backAt > now);
  for (const { console, deviceId, backAt, firmware } of due) {
    const device = fleet.consoles
      .find(({ name }) => name === console)
      ?.sites.flatMap(({ devices }) => devices)
      .find(({ id }) => id === deviceId);
    if (!device) continue;
    if (device.state === 'UPDATING' && device.upgradeFault === 'never-returns') {
      device.state = 'OFFLINE';
      continue;
    }
    Object.assign(device, { state: 'ONLINE', startedAt: backAt });
    if (firmware !== null) Object.assign(device, { firmware, upgradeTo: null });
  }
}
