import type { CloudModule } from './context.ts';
import { inventory } from './inventory.ts';
import { ispMetrics } from './isp-metrics.ts';

/** Everything that the cloud serves itself. The connector passes requests on to a console. */
export const cloudModules: CloudModule[] = [inventory, ispMetrics];
