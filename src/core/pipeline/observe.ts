// Where usage and metrics learn of calls.
import type { Channel } from '../auth/principal.ts';
import type { Runtime } from '../platform/runtime.ts';
import { type ErrorCode, messageOf } from '../util/errors.ts';

/** It holds no argument, message or caller's name, so an observer has nothing to leak. */
export interface FinishedCall {
  /** A name from the catalogue, never one that a caller made up. */
  tool: string;
  channel: Channel;
  outcome: 'ok' | 'preview' | ErrorCode;
  durationMs: number;
}

type Observer = (call: FinishedCall, runtime: Runtime) => void | Promise<void>;

const observers = new WeakMap<Runtime, Observer[]>();
const observersOf = (runtime: Runtime) => observers.get(runtime) ?? [];

/** The caller waits for the observer, so it must be quick. */
export function observeCalls(runtime: Runtime, observer: Observer): void {
  observers.set(runtime, [...observersOf(runtime), observer]);
}

export async function announce(runtime: Runtime, call: FinishedCall): Promise<void> {
  for (const observer of observersOf(runtime)) {
    try {
      await observer(call, runtime);
    } catch (error) {
      runtime.warn(`A call to ${call.tool} was not counted. ${messageOf(error)}`);
    }
  }
}
