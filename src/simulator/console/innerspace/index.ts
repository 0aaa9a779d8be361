import type { ConsoleModule } from '../context.ts';

export const innerspaceModules: ConsoleModule[] = [];
