import { json } from '../../server/messages.ts';
import { cablesAt } from '../../state/cables.ts';
import {
  isAdopted,
  isDown,
  iso,
  livePorts,
  portNumbers,
  reading,
  release,
  seconds,
} from '../../state/facts.ts';
import type { Device, Site } from '../../state/types.ts';
import type { ConsoleModule } from '../context.ts';
import { byId, FILTERED, isNetwork10, network, networkSite, page, PAGED } from './api.ts';

const RADIOS = [
  { wlanStandard: '802.11ax', frequencyGHz: 2.4, channelWidthMHz: 20, channel: 6 },
  { wlanStandard: '802.11ax', frequencyGHz: 5, channelWidthMHz: 80, channel: 36 },
];

/** Network 9 gives a frequency as a string. */
const radiosOn = (network10: boolean) =>
  RADIOS.map((radio) =>
    network10 ? radio : { ...radio, frequencyGHz: String(radio.frequencyGHz) },
  );

const FEATURES = { gateway: ['switching', 'gateway'], switch: ['switching'], ap: ['accessPoint'] };

const FILTERABLE = [
  ...['id', 'macAddress', 'ipAddress', 'name', 'model', 'state', 'supported'],
  ...['firmwareVersion', 'firmwareUpdatable', 'features', 'interfaces'],
];

const identity = ({ id, name, model, mac, ip, state }: Device) => ({
  id,
  name,
  model,
  macAddress: mac,
  ipAddress: ip,
  state,
});

const firmware = (device: Device) => ({
  supported: true,
  firmwareVersion: release(device.firmware),
  firmwareUpdatable: device.upgradeTo !== null,
});

/** Network 9 lists devices without their firmware. */
const overview9 = (device: Device) => ({
  ...identity(device),
  features: FEATURES[device.kind],
  interfaces: [device.kind === 'ap' ? 'radios' : 'ports'],
});

export const overview = (device: Device) => ({ ...overview9(device), ...firmware(device) });

function ports(site: Site, device: Device) {
  const live = livePorts(site, device);
  const cableIn = cablesAt(site, device);
  return portNumbers(device).map((idx) => {
    const state = live.has(idx) ? 'UP' : 'DOWN';
    return {
      idx,
      state,
      connector: 'RJ45',
      maxSpeedMbps: 1000,
      ...(live.has(idx) && { speedMbps: cableIn(idx).speedMbps }),
      ...(device.kind === 'switch' && {
        poe: { standard: '802.3at', type: 2, enabled: true, state },
      }),
    };
  });
}

export const details = (site: Site, device: Device, network10: boolean) => ({
  ...identity(device),
  ...firmware(device),
  adoptedAt: iso(site.createdAt - reading(device.id, 100, 700) * 86_400_000),
  provisionedAt: iso(device.startedAt),
  configurationId: device.id.replaceAll('-', '').slice(-16),
  ...(device.uplink && { uplink: { deviceId: device.uplink.deviceId } }),
  ...(device.kind === 'ap'
    ? { features: { accessPoint: {} }, interfaces: { radios: radiosOn(network10) } }
    : {
        features: { switching: network10 ? { lags: [] } : {} },
        interfaces: { ports: ports(site, device) },
      }),
});

function statistics(device: Device, network10: boolean) {
  if (isDown(device)) return { interfaces: {} };
  const now = Date.now();
  const load = reading(device.id, 5, 90) / 100;
  const radios = radiosOn(network10).map(({ frequencyGHz }) => ({
    frequencyGHz,
    txRetriesPct: reading(device.id, 1, 12),
  }));
  return {
    uptimeSec: seconds(now - device.startedAt),
    lastHeartbeatAt: iso(now - 5000),
    nextHeartbeatAt: iso(now + 15_000),
    loadAverage1Min: load,
    loadAverage5Min: load,
    loadAverage15Min: load,
    cpuUtilizationPct: reading(device.id, 2, 30),
    memoryUtilizationPct: reading(device.id, 35, 70),
    uplink: { txRateBps: reading(device.id, 1e4, 4e6), rxRateBps: reading(device.id, 1e5, 9e6) },
    interfaces: device.kind === 'ap' ? { radios } : {},
  };
}

export const adopted = (site: Site) => site.devices.filter(isAdopted);

export const networkDevices: ConsoleModule = {
  api: network,
  routes: [
    {
      on: 'GET /v1/sites/{siteId}/devices',
      when: isNetwork10,
      query: FILTERED,
      handle: (call) =>
        page(call, adopted(networkSite(call)), overview, { filterable: FILTERABLE }),
    },
    {
      on: 'GET /v1/sites/{siteId}/devices',
      query: PAGED,
      handle: (call) => page(call, adopted(networkSite(call)), overview9),
    },
    {
      on: 'GET /v1/sites/{siteId}/devices/{deviceId}',
      handle: (call) => {
        const site = networkSite(call);
        return json(details(site, byId(call, 'deviceId', adopted(site)), isNetwork10(call)));
      },
    },
    {
      on: 'GET /v1/sites/{siteId}/devices/{deviceId}/statistics/latest',
      handle: (call) => {
        const device = byId(call, 'deviceId', adopted(networkSite(call)));
        return json(statistics(device, isNetwork10(call)));
      },
    },
  ],
};
