import { randomBytes } from 'node:crypto';
import { isIPv4 } from 'node:net';
import { fieldsOf, Refusal } from '../../server/messages.ts';
import type { Call } from '../../server/router.ts';
import { gatewayOf } from '../../state/facts.ts';
import { slot } from '../../state/slot.ts';
import type { Site } from '../../state/types.ts';
import type { ConsoleContext, ConsoleModule } from '../context.ts';
import { classic, classicSite, rows } from './api.ts';

type Forward = Record<string, unknown>;

export const portForwardsOf = slot('port-forwards', (site: Site, random): Forward[] => {
  const recorder = {
    _id: random.hex(24),
    site_id: site.legacyId,
    name: 'Recorder',
    enabled: true,
    proto: 'tcp',
    src: 'any',
    dst_port: '8443',
    fwd: '10.20.0.50',
    fwd_port: '443',
    pfwd_interface: 'wan',
    destination_ip: 'any',
    log: false,
  };
  return gatewayOf(site) ? [recorder] : [];
});

const arePorts = (ports: unknown) =>
  typeof ports === 'string' && /^\d+(-\d+)?(,\d+(-\d+)?)*$/.test(ports);

function checked(forward: Forward): Forward {
  const { name, proto, dst_port, fwd, fwd_port } = forward;
  const { src_limiting_enabled = false, src_limiting_type = 'ip' } = forward;
  const valid =
    typeof name === 'string' &&
    ['tcp', 'udp', 'tcp_udp'].includes(String(proto)) &&
    [dst_port, fwd_port].every(arePorts) &&
    isIPv4(String(fwd)) &&
    typeof src_limiting_enabled === 'boolean' &&
    ['ip', 'firewall_group'].includes(String(src_limiting_type));
  if (!valid) throw new Refusal(400, 'Invalid port forward', 'api.err.InvalidPayload');
  return forward;
}

/** The fields that were sent, less those that a fault ignores. */
function heeded({ body, faults }: Call & ConsoleContext): Forward {
  const sent = Object.entries(fieldsOf(body));
  return Object.fromEntries(sent.filter(([field]) => !faults.ignoredFields?.includes(field)));
}

function named(call: Call & ConsoleContext): Forward {
  const forward = portForwardsOf(classicSite(call)).find(({ _id }) => _id === call.param('id'));
  if (!forward) throw new Refusal(400, 'Unknown id', 'api.err.IdInvalid');
  return forward;
}

export const classicPortForwards: ConsoleModule = {
  api: classic,
  routes: [
    {
      on: 'GET /s/{site}/rest/portforward',
      handle: (call) => rows(portForwardsOf(classicSite(call))),
    },
    {
      on: 'POST /s/{site}/rest/portforward',
      handle(call) {
        const site = classicSite(call);
        const ids = { _id: randomBytes(12).toString('hex'), site_id: site.legacyId };
        const forward = checked({ ...heeded(call), ...ids });
        portForwardsOf(site).push(forward);
        return rows([forward]);
      },
    },
    { on: 'GET /s/{site}/rest/portforward/{id}', handle: (call) => rows([named(call)]) },
    {
      on: 'PUT /s/{site}/rest/portforward/{id}',
      handle(call) {
        const forward = named(call);
        const { _id, site_id } = forward;
        const merged = checked({ ...forward, ...heeded(call), _id, site_id });
        return rows([Object.assign(forward, merged)]);
      },
    },
    {
      on: 'DELETE /s/{site}/rest/portforward/{id}',
      handle(call) {
        const all = portForwardsOf(classicSite(call));
        all.splice(all.indexOf(named(call)), 1);
        return rows([]);
      },
    },
  ],
};
