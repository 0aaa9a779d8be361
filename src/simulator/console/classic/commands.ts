// `POST cmd/{manager}`, which takes the name of a command in its body.
import { fieldsOf, Refusal } from '../../server/messages.ts';
import { isDown } from '../../state/facts.ts';
import { cyclePort, restart, upgrade } from '../../state/restarts.ts';
import type { ConsoleModule } from '../context.ts';
import { adoptionCommands, guestCommands } from '../network/classic-commands.ts';
import { classic, classicSite, rows } from './api.ts';
import type { Commands, Order } from './command.ts';
import { speedTestCommands } from './gateway-status.ts';
import { withMac } from './inventory.ts';
import { record } from './log.ts';

function liveDevice({ site, fields }: Order) {
  const device = withMac(site.devices, fields.mac, 'api.err.UnknownDevice');
  if (isDown(device)) throw new Refusal(400, 'The device is offline', 'api.err.InvalidTarget');
  return device;
}

const knownClient = ({ site, fields }: Order) =>
  withMac(site.clients, fields.mac, 'api.err.UnknownStation');

const devmgr: Commands = {
  ...adoptionCommands,
  ...speedTestCommands,
  restart(order) {
    const device = liveDevice(order);
    restart(order.fleet, order.console, device);
    record(order.site, 'restarted', device);
  },
  upgrade(order) {
    const device = liveDevice(order);
    upgrade(order.fleet, order.console, device);
    record(order.site, 'upgrading', device);
  },
  'set-locate': (order) => void (liveDevice(order).locating = true),
  'unset-locate': (order) => void (liveDevice(order).locating = false),
  'power-cycle'(order) {
    const device = liveDevice(order);
    const { kind, ports } = device;
    const port = order.fields.port_idx;
    if (kind !== 'switch' || typeof port !== 'number' || port < 1 || port > ports) {
      throw new Refusal(400, 'No such PoE port', 'api.err.InvalidTargetPort');
    }
    cyclePort(order.fleet, order.console, order.site, device, port);
  },
};

function setBlocked(order: Order, blocked: boolean): void {
  const client = knownClient(order);
  client.blocked = blocked;
  record(order.site, blocked ? 'blocked' : 'unblocked', client);
}

const stamgr: Commands = {
  ...guestCommands,
  'block-sta': (order) => setBlocked(order, true),
  'unblock-sta': (order) => setBlocked(order, false),
  'kick-sta'(order) {
    const client = knownClient(order);
    if (!client.connected || client.blocked || client.type !== 'WIRELESS') {
      throw new Refusal(400, 'Not on Wi-Fi', 'api.err.UnknownStation');
    }
    client.connectedAt = Date.now();
  },
};

const COMMANDS: Record<string, Commands> = { devmgr, stamgr };

export const commandModule = (managers: Record<string, Commands>): ConsoleModule => ({
  api: classic,
  routes: Object.entries(managers).map(([manager, commands]) => ({
    on: `POST /s/{site}/cmd/${manager}`,
    handle(call) {
      const site = classicSite(call);
      const fields = fieldsOf(call.body);
      const [, run] = Object.entries(commands).find(([name]) => name === fields.cmd) ?? [];
      if (!run) throw new Refusal(400, 'Unknown command', 'api.err.UnknownCommand');
      const replied = run({ ...call, site, fields });
      return rows(Array.isArray(replied) ? replied : []);
    },
  })),
});

export const classicCommands = commandModule(COMMANDS);
