// How a command calls tools. It cannot tell whether they run in this process or on a server.
import { callTool } from '../core/pipeline/index.ts';
import type { Runtime } from '../core/platform/runtime.ts';
import type { Caller, CallRequest, Outcome } from '../core/tool/caller.ts';
import type { ToolEntry } from '../core/tool/entry.ts';
import type { Preview } from '../core/tool/plan.ts';

type CommandHooks = 'onProgress' | 'onWarnings' | 'onRow' | 'onFile';

export interface ToolCall extends Pick<
  CallRequest,
  'tool' | 'arguments' | 'controls' | 'signal' | CommandHooks
> {
  /** Puts a plan to the person at the terminal. Absent where there is none. */
  ask?: ((preview: Preview, how: { typed: boolean }) => Promise<boolean>) | undefined;
}

export interface ToolOutcome extends Omit<Outcome, 'tool'> {
  tool: Pick<ToolEntry, 'mutates' | 'target' | 'controls'>;
}

export interface Tools {
  /** The URL of the server that runs them, or null for this machine. */
  server: string | null;
  /** Throws only `UnifiError`, and whatever the call's own hooks throw. */
  call(call: ToolCall): Promise<ToolOutcome>;
}

export function localTools(runtime: Runtime, caller: Caller): Tools {
  return {
    server: null,
    call: ({ ask, ...request }) => callTool(runtime, { ...caller, ask }, request),
  };
}
