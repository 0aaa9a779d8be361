import type { CloudModule } from './context.ts';

export const mobilityModules: CloudModule[] = [];
