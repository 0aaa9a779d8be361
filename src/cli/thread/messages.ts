// What the terminal's thread and the tools' worker thread send to each other.
import type { MessagePort } from 'node:worker_threads';
import { toUnifiError, UnifiError } from '../../core/util/errors.ts';
import type { Environment } from '../environment.ts';
import { mapInSlices } from '../map-in-slices.ts';
import type { SessionOptions } from '../session.ts';
import type { ToolCall, ToolOutcome, Tools } from '../tools.ts';

export interface ThreadData extends Pick<Environment, 'directories' | 'version'> {
  options: Pick<SessionOptions, 'demo' | 'local' | 'longLived'>;
  /** Carries the text of each warning. */
  warnings: MessagePort;
}

/** The worker's first report. The demo has directories, and so preferences, of its own. */
export type OpenedSession = Pick<Tools, 'server'> & Pick<Environment, 'directories'>;

/** Each call has a port of its own. Any message to the worker on it aborts the call. */
export interface ThreadCall {
  request: Pick<ToolCall, 'tool' | 'arguments' | 'controls'>;
  canAsk: boolean;
  port: MessagePort;
}

/** A hook that the tool waits for. */
export type Question =
  | { hook: 'ask'; args: Parameters<NonNullable<ToolCall['ask']>> }
  | { hook: 'onWarnings'; args: [string[]] };

/** From the worker, on a call's port. */
export type CallEvent =
  | { kind: 'progress'; progress: Parameters<NonNullable<ToolCall['onProgress']>>[0] }
  | { kind: 'question'; question: Question; reply: MessagePort }
  | { kind: 'end'; outcome: Settled<PackedOutcome> };

/** A promise's value or error. Cloning a `UnifiError` would drop its class and fields. */
export type Settled<T> =
  { value: T } | { error: Pick<UnifiError, 'code' | 'message' | 'hint' | 'details' | 'stack'> };

export async function settle<T>(work: Promise<T>): Promise<Settled<T>> {
  try {
    return { value: await work };
  } catch (thrown) {
    const { code, message, hint, details } = toUnifiError(thrown);
    const stack = thrown instanceof Error ? thrown.stack : undefined;
    return { error: { code, message, hint, details, stack } };
  }
}

export function unwrap<T>(settled: Settled<T>): T {
  if ('value' in settled) return settled.value;
  const { code, message, hint, details, stack } = settled.error;
  throw new UnifiError(code, message, { hint, details, cause: stack });
}

/** An outcome as JSON, with the rows of a list apart so that they can be parsed in slices. */
export interface PackedOutcome {
  json: string;
  rows: string[] | undefined;
}

export function packOutcome({ tool, result, ...rest }: ToolOutcome): PackedOutcome {
  const { mutates, target, controls } = tool;
  const rows = Array.isArray(result.data)
    ? result.data.map((row) => JSON.stringify(row))
    : undefined;
  const outcome: ToolOutcome = {
    ...rest,
    tool: { mutates, target, controls },
    result: rows ? { ...result, data: [] } : result,
  };
  return { json: JSON.stringify(outcome), rows };
}

export async function unpackOutcome({ json, rows }: PackedOutcome): Promise<ToolOutcome> {
  const outcome = JSON.parse(json) as ToolOutcome;
  if (rows) outcome.result.data = await mapInSlices(rows, (row): unknown => JSON.parse(row));
  return outcome;
}
