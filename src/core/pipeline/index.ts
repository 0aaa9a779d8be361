// The pipeline's only entrance.
export { callTool } from './call.ts';
export { type FinishedCall, observeCalls } from './observe.ts';
