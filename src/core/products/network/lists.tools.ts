import { readTools } from '../../resources/read-tools.ts';
import * as connectivity from './resources/connectivity.ts';
import * as inventory from './resources/inventory.ts';
import * as security from './resources/security.ts';

export const reads = Object.values({ ...inventory, ...connectivity, ...security }).flatMap(
  readTools,
);
