import type { CloudModule } from './context.ts';

export const sdwanModules: CloudModule[] = [];
