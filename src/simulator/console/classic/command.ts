import type { Site } from '../../state/types.ts';
import type { ConsoleContext } from '../context.ts';

export interface Order extends ConsoleContext {
  site: Site;
  fields: Record<string, unknown>;
}

/** Each returns the reply's rows, if it has any. */
export type Commands = Record<string, (order: Order) => unknown>;
