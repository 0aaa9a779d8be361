// The reads that are neither a list of a resource nor one of it.
import {
  listOfAll,
  locate,
  locateByEitherApi,
  openCollection,
} from '../../../resources/collection.ts';
import { reference } from '../../../resources/read-tools.ts';
import { nameOf, operationsOf, type Resource } from '../../../resources/resource.ts';
import { wayFor } from '../../../tool/needs.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { epochTime, number, object, objects } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { EITHER_API, onConsole, onSite } from '../modules.ts';
import { networks } from '../networks/network.resource.ts';
import { wifiBroadcasts } from '../wifi/wifi.resource.ts';
import { clients } from '../clients/client.resource.ts';
import { devices } from './device.resource.ts';

const needs = EITHER_API;

export const getApplicationInfo = defineTool({
  ...onConsole,
  name: 'get_application_info',
  tier: 'read',
  description: 'Get the version of the Network application that a console runs.',
  tags: ['release', 'about', 'software'],
  needs,
  operations: ['GET /v1/info'],
  input: {},
  async run(_, context) {
    const { api } = context;
    return (await wayFor(needs, context)) === 'integration'
      ? object(await api.integration().request({ path: '/v1/info' }))
      : { applicationVersion: (await api.capabilities()).networkVersion };
  },
});

export const getDeviceStatistics = defineTool({
  ...onSite,
  name: 'get_device_statistics',
  tier: 'read',
  description: "Get a device's latest uptime, load, CPU, memory and uplink rates.",
  tags: ['stats', 'utilisation', 'throughput', 'performance', 'retries'],
  needs,
  operations: operationsOf(devices, 'GET', '/{id}/statistics/latest'),
  input: { device_id: reference(devices) },
  async run({ device_id }, context) {
    const preferred = await openCollection(devices, context);
    const { collection, id, stored } = await locateByEitherApi(preferred, device_id);
    if (collection.way === 'classic') return classicStatistics(stored);
    return collection.send({ path: `${collection.path(id)}/statistics/latest` });
  },
});

function classicStatistics(row: JsonObject): JsonObject {
  const [load, use] = [object(row.sys_stats), object(row['system-stats'])];
  const bitsPerSecond = (field: string) => {
    const bytes = number(object(row.uplink)[field]);
    return bytes === null ? null : Math.round(bytes * 8);
  };
  return {
    uptimeSec: number(row.uptime),
    lastHeartbeatAt: epochTime(row.last_seen),
    loadAverage1Min: number(load.loadavg_1),
    loadAverage5Min: number(load.loadavg_5),
    loadAverage15Min: number(load.loadavg_15),
    cpuUtilizationPct: number(use.cpu),
    memoryUtilizationPct: number(use.mem),
    uplink: { txRateBps: bitsPerSecond('tx_bytes-r'), rxRateBps: bitsPerSecond('rx_bytes-r') },
  };
}

/** Of the kinds of thing that can refer to a network, those that the API can list. */
const NAMED = new Map<unknown, Resource>([
  ['WIFI', wifiBroadcasts],
  ['DEVICE', devices],
  ['CLIENT', clients],
]);

const REFERENCES_NEED = { integration: '10' };

export const listNetworkReferences = defineTool({
  ...onSite,
  name: 'list_network_references',
  tier: 'read',
  description: 'List what uses a network, by kind: Wi-Fi networks, devices, clients and routes.',
  tags: ['VLAN', 'in use', 'depends on', 'before deleting'],
  needs: REFERENCES_NEED,
  operations: operationsOf(networks, 'GET', '/{id}/references'),
  input: { network_id: reference(networks) },
  async run({ network_id }, context) {
    const way = await wayFor(REFERENCES_NEED, context, 'listing what uses a network');
    const collection = await openCollection(networks, context, way);
    const { id } = await locate(collection, network_id);
    const reply = await collection.send({ path: `${collection.path(id)}/references` });
    const withNames = async (kind: JsonObject) => {
      const resource = NAMED.get(kind.resourceType);
      if (!resource) return { ...kind, names: null };
      const ids = new Set(objects(kind.references).map(({ referenceId }) => referenceId));
      const users = (await listOfAll(resource, context)).filter((row) => ids.has(row.id));
      return { ...kind, names: users.map((row) => nameOf(resource, row)) };
    };
    return listOf(await Promise.all(objects(reply.referenceResources).map(withNames)));
  },
});
