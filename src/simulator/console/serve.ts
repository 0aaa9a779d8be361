import { html, json, Refusal, type Reply, type Request } from '../server/messages.ts';
import { answerAs, type Api, failIfAsked, isUnder, Router } from '../server/router.ts';
import { bareMac } from '../state/facts.ts';
import { classic } from './classic/api.ts';
import type { ConsoleApi, ConsoleContext } from './context.ts';
import { logIn, logOut, withLogin } from './logins.ts';
import { consoleModules } from './routes.ts';

const router = new Router(consoleModules);

/** UniFi OS itself, which stands in front of the applications and checks credentials for them. */
const unifiOs: Api<ConsoleContext> = {
  base: '',
  error: ({ status, code, message }) =>
    json(code ? { code, message } : { error: { code: status, message } }, status),
};

export function serveConsole(request: Request, context: ConsoleContext): Reply {
  return context.console.kind === 'unifi-os'
    ? answerAs(unifiOs, request, context, () => serveUnifiOs(request, context))
    : answerAs(classic, request, context, () => serveSelfHosted(request, context));
}

function apiFor(application: string, path: string, context: ConsoleContext) {
  if (!context.console.applications.includes(application)) return undefined;
  return router.apis.find(
    (api) =>
      api.application === application && isUnder(path, api.base) && (api.when?.(context) ?? true),
  );
}

const serveApi = (api: ConsoleApi, request: Request, context: ConsoleContext) =>
  answerAs(api, request, context, () => {
    failIfAsked(context.faults);
    const dispatch = (sent: Request) => router.dispatch(api, sent, context);
    return api.around ? api.around(request, context, dispatch) : dispatch(request);
  });

function serveUnifiOs(request: Request, context: ConsoleContext): Reply {
  const { console, faults, viaConnector } = context;
  const [, application = '', path = ''] = /^\/proxy\/([^/]+)(.*)$/.exec(request.path) ?? [];
  const api = apiFor(application, path, context);
  if (!api) return serveSystem(request, context);

  const answer = () => serveApi(api, { ...request, path }, context);
  const isClassic = api.access === 'classic';
  const hasKey = viaConnector || request.headers['x-api-key'] === console.apiKey;
  if (hasKey && !(isClassic && faults.keyNotOnClassic)) return answer();
  if (isClassic && !viaConnector) return withLogin(request, context, answer);
  throw new Refusal(401, 'Unauthorized');
}

function serveSystem(request: Request, context: ConsoleContext): Reply {
  const { model, displayName, mac } = context.console;
  failIfAsked(context.faults);
  switch (`${request.method} ${request.path}`) {
    case 'GET /':
      return html('UniFi OS');
    case 'GET /api/system':
      return json({ hardware: { shortname: model }, name: displayName, mac: bareMac(mac) });
    case 'POST /api/auth/login':
      return logIn(request, context);
    case 'POST /api/auth/logout':
      return logOut(request, context);
    default:
      throw new Refusal(404, 'Not Found');
  }
}

function serveSelfHosted(request: Request, context: ConsoleContext): Reply {
  failIfAsked(context.faults);
  switch (`${request.method} ${request.path}`) {
    case 'GET /':
      return { status: 302, headers: { location: '/manage' } };
    case 'GET /manage':
      return html('UniFi Network');
    case 'POST /api/login':
      return logIn(request, context);
    case 'POST /api/logout':
      return logOut(request, context);
  }
  const api = apiFor('network', request.path, context);
  if (api?.access !== 'classic') throw new Refusal(404, 'Not Found');
  // The login is checked before the route, so UniFi OS's login path gets a 401 here.
  return withLogin(request, context, () => serveApi(api, request, context));
}
