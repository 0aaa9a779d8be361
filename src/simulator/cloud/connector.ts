import { serveConsole } from '../console/serve.ts';
import { Refusal, type Reply, type Request } from '../server/messages.ts';
import { atLeast } from '../state/facts.ts';
import type { Account, Console, Fleet } from '../state/types.ts';
import type { CloudContext } from './context.ts';

const CONNECTOR = /^\/v1\/connector\/consoles\/(?<id>[^/]+)(?:\/proxy)?\/(?<rest>.*)$/;
const LEAST_FIRMWARE = '5.0.3';

export const isConnectorPath = (path: string) => CONNECTOR.test(path);

/** The account's console that a connector path names, if it names one. */
export function connectorTarget(fleet: Fleet, account: Account, path: string): Console | undefined {
  const id = CONNECTOR.exec(path)?.groups?.id?.replace(/%3a/gi, ':');
  if (id === undefined) return undefined;
  const console = fleet.consoles.find(({ hostId }) => hostId === id);
  return console && account.consoles.includes(console.name) ? console : undefined;
}

export function serveConnector(request: Request, { fleet, account, faults }: CloudContext): Reply {
  const console = connectorTarget(fleet, account, request.path);
  const rest = CONNECTOR.exec(request.path)?.groups?.rest ?? '';
  const [application = ''] = rest.split('/', 1);
  if (!console) throw new Refusal(403, 'host not found');
  if (application === '') throw new Refusal(400, 'path is invalid');
  if (faults.forbidden || !console.applications.includes(application)) {
    throw new Refusal(403, 'insufficient permissions or not the owner of the host');
  }
  if (faults.offline) throw new Refusal(408, 'Device connection timeout');
  if (console.kind !== 'unifi-os' || !atLeast(console.osVersion, LEAST_FIRMWARE)) {
    throw new Refusal(400, 'the request cannot be proxied');
  }
  const forwarded = { ...request, path: `/proxy/${rest}` };
  return serveConsole(forwarded, { fleet, console, faults, viaConnector: true });
}
