import { json } from '../../server/messages.ts';
import type { Site } from '../../state/types.ts';
import type { ConsoleModule } from '../context.ts';
import { FILTERED, network, page } from './api.ts';

const overview = ({ id, shortName, name }: Site) => ({ id, internalReference: shortName, name });

export const networkSites: ConsoleModule = {
  api: network,
  routes: [
    {
      on: 'GET /v1/info',
      handle: ({ console }) => json({ applicationVersion: console.networkVersion }),
    },
    {
      on: 'GET /v1/sites',
      query: FILTERED,
      handle: (call) =>
        page(call, call.console.sites, overview, {
          filterable: ['id', 'internalReference', 'name'],
        }),
    },
  ],
};
