export { demoFleet } from './fleets/demo-fleet.ts';
export { type FleetSize, sizedFleet } from './fleets/sized-fleet.ts';
export { startReplay } from './replay.ts';
export type { Reply } from './server/messages.ts';
export type { LoggedRequest, RequestMatch } from './server/traffic.ts';
export { type ControllerRow, type Simulator, startSimulator } from './simulator.ts';
export type { Faults } from './state/faults.ts';
export type * from './state/spec.ts';
export type * from './state/types.ts';
