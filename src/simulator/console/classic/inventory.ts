import { Refusal } from '../../server/messages.ts';
import {
  bareMac,
  isAdopted,
  isDown,
  legacyId,
  reading,
  seconds,
  uplinksOf,
} from '../../state/facts.ts';
import type { Device, DeviceState, Site } from '../../state/types.ts';
import type { ConsoleModule } from '../context.ts';
import { classic, classicSite, rows } from './api.ts';
import { received } from './config/collection.ts';
import { configureDevice, deviceSettings } from './config/ports.ts';
import { speedTestStatus } from './gateway-status.ts';
import { uptimeStats } from './health.ts';
import { portFields, radioFields, uplinkFields } from './interfaces.ts';

const STATES: Record<DeviceState, number> = {
  OFFLINE: 0,
  ONLINE: 1,
  PENDING_ADOPTION: 2,
  UPDATING: 4,
  GETTING_READY: 5,
  CONNECTION_INTERRUPTED: 6,
  ADOPTING: 7,
  DELETING: 8,
  ISOLATED: 11,
};

const TYPES = { gateway: 'udm', switch: 'usw', ap: 'uap' };

const basicDevice = (device: Device) => ({
  mac: device.mac,
  name: device.name,
  type: device.classicType ?? TYPES[device.kind],
  model: device.modelCode,
  state: STATES[device.state],
  adopted: isAdopted(device),
  disabled: device.disabled ?? false,
});

function fullDevice(site: Site, device: Device) {
  const parent = site.devices.find(({ id }) => id === device.uplink?.deviceId);
  const uplink = parent && {
    ...uplinkFields(device, parent),
    uplink_mac: parent.mac,
    uplink_device_name: parent.name,
    uplink_remote_port: device.uplink?.port,
  };
  return {
    _id: legacyId(device.id),
    site_id: site.legacyId,
    ...basicDevice(device),
    ip: device.ip,
    serial: bareMac(device.mac),
    version: device.firmware,
    upgradable: device.upgradeTo !== null,
    ...(device.upgradeTo !== null && { upgrade_to_firmware: device.upgradeTo }),
    ...(device.meshMode && { device_mode_override: 'mesh' }),
    model_in_eol: false,
    locating: device.locating,
    x_authkey: `sim-authkey-${device.id.slice(-12)}`,
    syslog_key: `sim-key-syslog-${device.id.slice(-12)}`,
    ...(isDown(device)
      ? {
          last_seen: seconds(site.createdAt) - reading(device.id, 600, 20_000),
          last_uplink: uplink,
        }
      : { last_seen: seconds(Date.now()), uptime: seconds(Date.now() - device.startedAt), uplink }),
    ...(!isDown(device) && {
      'system-stats': {
        cpu: reading(device.id, 2, 30).toFixed(1),
        mem: reading(device.id, 35, 70).toFixed(1),
      },
    }),
    ...portFields(site, device),
    ...radioFields(site, device),
    ...deviceSettings(site, device),
    ...(device.kind === 'gateway' && !isDown(device) && wanFields(site)),
  };
}

function wanFields(site: Site): Record<string, unknown> {
  const fields: Record<string, unknown> = {
    uptime_stats: uptimeStats(site),
    'speedtest-status': speedTestStatus(site),
  };
  for (const { key, up, ip, active, latencyMs } of uplinksOf(site)) {
    const index = Number(key.slice('WAN'.length) || 1) - 1;
    const name = `eth${8 + index}`;
    const port = { name, ifname: name, enable: true, up, ...(up && { ip, latency: latencyMs }) };
    fields[`wan${index + 1}`] = { ...port, is_uplink: active };
    if (active) fields.uplink = { ...port, type: 'wire' };
  }
  return fields;
}

/** The classic API knows a MAC in lower case with colons, and in no other spelling. */
export function withMac<T extends { mac: string }>(things: T[], mac: unknown, code: string): T {
  const thing = things.find((candidate) => candidate.mac === mac);
  if (!thing) throw new Refusal(400, 'Unknown MAC', code);
  return thing;
}

export const classicInventory: ConsoleModule = {
  api: classic,
  routes: [
    {
      on: 'GET /s/{site}/stat/device-basic',
      handle: (call) => rows(classicSite(call).devices.map(basicDevice)),
    },
    {
      on: 'GET /s/{site}/stat/device',
      handle: (call) => {
        const site = classicSite(call);
        return rows(site.devices.map((device) => fullDevice(site, device)));
      },
    },
    {
      on: 'GET /s/{site}/stat/device/{mac}',
      handle: (call) => {
        const site = classicSite(call);
        const device = withMac(site.devices, call.param('mac'), 'api.err.UnknownDevice');
        return rows([fullDevice(site, device)]);
      },
    },
    {
      on: 'PUT /s/{site}/rest/device/{id}',
      handle: (call) => {
        const site = classicSite(call);
        const device = site.devices.find(({ id }) => legacyId(id) === call.param('id'));
        if (!device) throw new Refusal(400, 'Unknown id', 'api.err.IdInvalid');
        configureDevice(site, device, received(call.body));
        return rows([fullDevice(site, device)]);
      },
    },
  ],
};
