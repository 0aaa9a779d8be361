import type { ConsoleModule } from '../context.ts';
import { actionRoutes } from './actions.ts';
import { protect } from './api.ts';
import { cameraRoutes } from './cameras.ts';
import { subscriptionRoutes } from './subscriptions.ts';
import { thingRoutes } from './things.ts';

export const protectModules: ConsoleModule[] = [
  // Actions first, or `/arm-profiles/settings` would be taken for a profile's id.
  {
    api: protect,
    routes: [...actionRoutes, ...cameraRoutes, ...thingRoutes, ...subscriptionRoutes],
  },
];
