import { fieldsOf, found, json, Refusal } from '../../server/messages.ts';
import type { Call } from '../../server/router.ts';
import { adopt, unadopt, waitingDevices } from '../../state/adoption.ts';
import { cyclePort, restart } from '../../state/restarts.ts';
import type { Device } from '../../state/types.ts';
import type { ConsoleContext, ConsoleModule } from '../context.ts';
import { byId, FILTERED, network, networkSite, page } from './api.ts';
import { adopted, details, overview } from './devices.ts';

const DEVICES = '/v1/sites/{siteId}/devices';

const FILTERABLE = [
  ...['macAddress', 'ipAddress', 'model', 'state', 'supported'],
  ...['firmwareVersion', 'firmwareUpdatable', 'features'],
];

/** The device that is to perform `action`, which must be the one asked for. */
function performer(call: Call & ConsoleContext, action: string): Device {
  const device = byId(call, 'deviceId', adopted(networkSite(call)));
  if (fieldsOf(call.body).action !== action) throw new Refusal(400, 'Unknown action');
  if (device.state !== 'ONLINE') throw new Refusal(422, 'The device is not online');
  return device;
}

export const networkDeviceActions: ConsoleModule = {
  api: network,
  routes: [
    {
      on: `POST ${DEVICES}/{deviceId}/actions`,
      handle(call) {
        restart(call.fleet, call.console, performer(call, 'RESTART'));
        return { status: 200 };
      },
    },
    {
      on: `POST ${DEVICES}/{deviceId}/interfaces/ports/{portIdx}/actions`,
      handle(call) {
        const device = performer(call, 'POWER_CYCLE');
        const { kind, ports } = device;
        const port = Number(call.param('portIdx'));
        if (kind !== 'switch' || !(port >= 1 && port <= ports)) {
          throw new Refusal(422, 'The port does not supply PoE');
        }
        cyclePort(call.fleet, call.console, networkSite(call), device, port);
        return { status: 200 };
      },
    },
    {
      on: 'GET /v1/pending-devices',
      query: FILTERED,
      handle(call) {
        const adoptionTargetSiteIds = call.console.sites.map(({ id }) => id);
        const view = (device: Device) => {
          const { id, name, interfaces, ...known } = overview(device);
          return { ...known, adoptionTargetSiteIds };
        };
        return page(call, waitingDevices(call.console), view, { filterable: FILTERABLE });
      },
    },
    {
      on: `POST ${DEVICES}`,
      handle(call) {
        const site = networkSite(call);
        const { macAddress } = fieldsOf(call.body);
        const waiting = waitingDevices(call.console).find(({ mac }) => mac === macAddress);
        const device = found(waiting, 'A pending device with that MAC');
        adopt(call.fleet, call.console, site, device);
        return json(details(site, device, true));
      },
    },
    {
      on: `DELETE ${DEVICES}/{deviceId}`,
      handle(call) {
        const site = networkSite(call);
        unadopt(site, byId(call, 'deviceId', adopted(site)));
        return { status: 200 };
      },
    },
  ],
};
