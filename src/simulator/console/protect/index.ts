import type { ConsoleModule } from '../context.ts';

export const protectModules: ConsoleModule[] = [];
