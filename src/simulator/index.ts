export { demoFleet } from './fleets/demo-fleet.ts';
export { sizedFleet, type FleetSize } from './fleets/sized-fleet.ts';
export type { Reply } from './server/messages.ts';
export type { LoggedRequest, RequestMatch } from './server/traffic.ts';
export { startSimulator, type ControllerRow, type Simulator } from './simulator.ts';
export type { Faults } from './state/faults.ts';
export type * from './state/spec.ts';
export type * from './state/types.ts';
