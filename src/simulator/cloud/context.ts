import { randomBytes } from 'node:crypto';
import { json, type Reply } from '../server/messages.ts';
import type { Api, RouteModule } from '../server/router.ts';
import type { Faults } from '../state/faults.ts';
import type { Account, Fleet } from '../state/types.ts';

export interface CloudContext {
  fleet: Fleet;
  account: Account;
  /** The faults in force for this request. */
  faults: Faults;
}

export type CloudModule = RouteModule<CloudContext>;

const CODES: Record<number, string> = {
  400: 'parameter_invalid',
  401: 'unauthorized',
  403: 'forbidden',
  404: 'not_found',
  405: 'method_not_allowed',
  408: 'DeviceTimeout',
  429: 'rate_limit',
  502: 'bad_gateway',
};

export const traceId = () => randomBytes(16).toString('hex');

/** Site Manager answers for every path that no other cloud API claims. */
export const siteManager: Api<CloudContext> = {
  base: '',
  error: ({ status, code = CODES[status] ?? 'server_error', message }) =>
    json({ code, httpStatusCode: status, message, traceId: traceId() }, status),
};

export const envelope = (data: unknown, extra?: object): Reply =>
  json({ data, httpStatusCode: 200, traceId: traceId(), ...extra });
