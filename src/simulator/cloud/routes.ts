import { carrierModules } from './carrier.ts';
import type { CloudModule } from './context.ts';
import { inventory } from './inventory.ts';
import { ispMetrics } from './isp-metrics.ts';
import { mobilityModules } from './mobility.ts';
import { sdwanModules } from './sdwan.ts';

/** Everything that the cloud serves itself. The connector passes requests on to a console. */
export const cloudModules: CloudModule[] = [
  inventory,
  ispMetrics,
  ...sdwanModules,
  ...mobilityModules,
  ...carrierModules,
];
