import type { CloudModule } from './context.ts';

export const carrierModules: CloudModule[] = [];
