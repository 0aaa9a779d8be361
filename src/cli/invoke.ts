import { setTimeout as sleep } from 'node:timers/promises';
import type { OutgoingFile } from '../core/tool/caller.ts';
import { EXIT, invalid } from '../core/util/errors.ts';
import { valueAt } from '../core/util/fields.ts';
import { type JsonObject, parseSeconds, timerMs } from '../core/util/values.ts';
import { printOutcome, renderOptions } from './output.ts';
import { render, type RenderOptions } from './render/render.ts';
import { safe } from './render/safe.ts';
import type { View } from './render/view.ts';
import type { Session } from './session.ts';
import { isInteractive, say } from './terminal.ts';
import type { ToolCall, ToolOutcome } from './tools.ts';

const CLEAR_SCREEN = '\u001b[H\u001b[2J';

export interface Invocation {
  tool: string;
  input: JsonObject;
  controls?: JsonObject;
  /** Only the output flags, `--show-requests`, `--out` and `--watch` are read. */
  flags: JsonObject;
  /** The flag that is read in place of `--out`. */
  outFlag?: string;
  view?: View;
  follows?: boolean;
  finish?: (result: JsonObject, flags: JsonObject, session: Session) => Promise<JsonObject>;
  save?: (path: string, file: OutgoingFile, signal: AbortSignal) => Promise<JsonObject>;
}

/** Calls a tool from the command line, prints its result, and returns the exit code. */
export async function invoke(session: Session, invocation: Invocation): Promise<number> {
  const options = await renderOptions(invocation.flags, session.runtime);
  if (!invocation.flags.watch) return once(session, invocation, options);

  const { interval = '30s' } = invocation.flags;
  const seconds = parseSeconds(String(interval));
  if (!seconds) throw invalid('--interval is not a duration.', 'For example: 30s or 5m.');
  const redraws = options.format === 'table' && options.screen.width !== null;
  const ended = AbortSignal.any([session.signal, readerGone()]);
  while (!ended.aborted) {
    await once(session, invocation, options, redraws ? CLEAR_SCREEN : '');
    await sleep(timerMs(seconds), undefined, { signal: ended }).catch(() => undefined);
  }
  return session.signal.aborted ? EXIT.interrupted : EXIT.ok;
}

async function once(
  session: Session,
  invocation: Invocation,
  options: RenderOptions,
  preface = '',
) {
  const { tools, signal, progress } = session;
  const { tool, input, controls, flags, view = {}, finish } = invocation;
  const warned = new Set<string>();
  const showsRequests = flags['show-requests'] === true;
  const request: ToolCall = {
    tool,
    arguments: input,
    controls,
    signal,
    ask: isInteractive() ? promptOf(session, warned, showsRequests) : undefined,
    onProgress: progress.update,
    // Print warnings before the change, which may take an hour, fail, or disconnect this machine.
    async onWarnings(warnings) {
      progress.clear();
      for (const warning of warnings.filter((one) => !warned.has(one))) {
        warned.add(warning);
        await say(safe(`Warning: ${warning}`));
      }
    },
  };
  let out: string | undefined;
  const typedPath = flags[invocation.outFlag ?? 'out'];
  if (typeof typedPath === 'string') {
    const { outPath, saveFile } = await import('./local-files.ts');
    const path = (out = await outPath(typedPath));
    request.onFile = (file) => (invocation.save ?? saveFile)(path, file, signal);
  }
  const follower = invocation.follows ? followRows(view, options) : undefined;
  if (follower) {
    request.onRow = follower.print;
    request.signal = AbortSignal.any([signal, follower.closed]);
  }

  const outcome = await tools.call(request);
  progress.clear();
  if (finish && !outcome.previewed) outcome.result = await finish(outcome.result, flags, session);
  if (flags.output === 'nagios' && !flags.json && view.nagios) {
    signal.throwIfAborted();
    return (await import('./nagios.ts')).printPluginReport(view.nagios(outcome.result));
  }
  await follower?.printed();
  const alreadyPrinted = follower !== undefined || (out === '-' && !outcome.previewed);
  if (preface) process.stdout.write(preface);
  if (!alreadyPrinted)
    await printOutcome(outcome, await viewOf(outcome, view), options, {
      showsRequests,
      warned,
    });
  return signal.aborted ? EXIT.interrupted : outcome.exitCode;
}

/** A write to many sites ends with its rollout's status, whatever it would show for one. */
async function viewOf({ tool, result }: ToolOutcome, own: View): Promise<View> {
  const wasRolledOut = Object.values(tool.controls).includes('rollout') && tool.target === 'fleet';
  if (!wasRolledOut || !('counts' in result)) return own;
  return (await import('./render/rollout-status.ts')).endingView as unknown as View;
}

function promptOf(
  { progress }: Session,
  warned: Set<string>,
  showsRequests: boolean,
): ToolCall['ask'] {
  return async (preview, { typed }) => {
    progress.clear();
    for (const warning of preview.warnings) warned.add(warning);
    const { confirmPlan } = await import('./prompts.ts');
    return confirmPlan(preview, typed, showsRequests);
  };
}

/**
 * Only the error event shows that the reader has gone: stdout reports itself writable after a
 * failed write.
 */
function readerGone(): AbortSignal {
  const gone = new AbortController();
  process.stdout.once('error', () => gone.abort());
  return gone.signal;
}

/** Prints each row as it comes, in order, and stops the tool when nobody reads any more. */
function followRows(view: View, options: RenderOptions) {
  const format = options.format === 'json' ? 'jsonl' : options.format;
  const hasHeader = format === 'table' || format === 'csv';
  const failed = new AbortController();
  let queue = Promise.resolve();
  let first = true;
  let { fields } = options;

  const write = async (row: JsonObject) => {
    const screen = { ...options.screen, width: null };
    // Rows may have different fields, but CSV has one header, so the first row fixes the columns.
    if (format === 'csv') fields ??= Object.keys(row);
    const lacking = fields?.filter((field) => valueAt(row, field) === undefined) ?? [];
    const data = [{ ...row, ...Object.fromEntries(lacking.map((field) => [field, null])) }];
    const { stdout } = await render({ data }, view, { format, fields, screen });
    process.stdout.write(hasHeader && !first ? stdout.slice(stdout.indexOf('\n') + 1) : stdout);
    first = false;
  };
  return {
    closed: AbortSignal.any([readerGone(), failed.signal]),
    printed: () => queue,
    print: (row: JsonObject) => {
      queue = queue.then(() => write(row));
      queue.catch((error: unknown) => failed.abort(error));
    },
  };
}
