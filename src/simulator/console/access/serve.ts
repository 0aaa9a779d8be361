// UniFi Access answers on a port of its own, to a token of its own.
import { json, Refusal, type Reply, type Request } from '../../server/messages.ts';
import { answerAs, type Api, failIfAsked, isUnder, Router } from '../../server/router.ts';
import type { ConsoleContext } from '../context.ts';
import type { AccessRoute } from './api.ts';
import { credentialRoutes } from './credentials.ts';
import { doorRoutes } from './doors.ts';
import { eventRoutes } from './events.ts';
import { accessOf } from './state.ts';
import { groupRoutes, policyRoutes, userRoutes } from './users.ts';
import { visitorRoutes } from './visitors.ts';

const USUAL_CODES: Record<number, string> = {
  400: 'CODE_PARAMS_INVALID',
  401: 'CODE_UNAUTHORIZED',
  404: 'CODE_NOT_EXISTS',
};

const api: Api<ConsoleContext> = {
  base: '/api/v1/developer',
  error: ({ status, code = USUAL_CODES[status] ?? 'CODE_SYSTEM_ERROR', message }) =>
    json({ code, msg: message }, status),
};

/** A missing scope is answered exactly as a wrong token is, and not with the documented 403. */
const unauthorised = () => new Refusal(401, 'You do not have permission to perform this action.');

const routes = [
  doorRoutes,
  userRoutes,
  groupRoutes,
  policyRoutes,
  visitorRoutes,
  credentialRoutes,
  eventRoutes,
]
  .flat()
  .map((route): AccessRoute => ({
    ...route,
    handle(call) {
      if (accessOf(call.console).missingScopes.includes(route.scope)) throw unauthorised();
      return route.handle(call);
    },
  }));

const router = new Router([{ api, routes }]);

/** The name of a console's Access port, for the request log, `kill` and `rotateCertificate`. */
export const accessTarget = (console: string) => `${console}/access`;

export function serveAccess(request: Request, context: ConsoleContext): Reply {
  return answerAs(api, request, context, () => {
    failIfAsked(context.faults);
    if (!isUnder(request.path, api.base)) throw new Refusal(404, 'Not Found');
    if (request.headers.authorization !== `Bearer ${accessOf(context.console).token}`)
      throw unauthorised();
    return router.dispatch(api, request, context);
  });
}
