import { Refusal, type Reply, type Request } from '../server/messages.ts';
import { answerAs, failIfAsked, isUnder, Router } from '../server/router.ts';
import { isConnectorPath, serveConnector } from './connector.ts';
import { type CloudContext, siteManager } from './context.ts';
import { cloudModules } from './routes.ts';

const router = new Router(cloudModules);

export function serveCloud(request: Request, context: CloudContext): Reply {
  const api = router.apis.find(({ base }) => isUnder(request.path, base)) ?? siteManager;
  return answerAs(api, request, context, () => {
    failIfAsked(context.faults);
    if (request.headers['x-api-key'] !== context.account.apiKey) {
      throw new Refusal(401, 'unauthorized');
    }
    return isConnectorPath(request.path)
      ? serveConnector(request, context)
      : router.dispatch(api, request, context);
  });
}
