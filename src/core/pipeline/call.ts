// The one path: authorise → validate → resolve target → run, or plan and apply → redact.
import { randomUUID } from 'node:crypto';
import type { Runtime } from '../platform/runtime.ts';
import { refusalOf } from '../tool/authorise.ts';
import { AnswerPending, type Caller, type CallRequest, type Outcome } from '../tool/caller.ts';
import { loadCalledTool } from '../tool/variants.ts';
import { type LoadedTool, mutates } from '../tool/tool.ts';
import { validate } from '../tool/validate.ts';
import { EXIT, toUnifiError, UnifiError } from '../util/errors.ts';
import { redact, scrub } from '../util/redact.ts';
import type { JsonObject } from '../util/values.ts';
import { originOf } from './audited-arguments.ts';
import { CallAuditor } from './call-auditor.ts';
import { Call } from './call-state.ts';
import { announce, type FinishedCall } from './observe.ts';
import { read } from './read.ts';

/** Runs a tool for a caller. It throws only `UnifiError`, with no secret in it. */
export async function callTool(
  runtime: Runtime,
  caller: Caller,
  request: CallRequest,
): Promise<Outcome> {
  const loaded = await loadCalledTool(runtime, request.tool, request.arguments);
  const started = performance.now();
  const finished = (outcome: FinishedCall['outcome']) => {
    const durationMs = performance.now() - started;
    return announce(runtime, {
      tool: loaded.entry.name,
      channel: caller.channel,
      outcome,
      durationMs,
    });
  };
  try {
    const outcome = await runTool(runtime, caller, request, loaded);
    await finished(outcome.previewed ? 'preview' : 'ok');
    return outcome;
  } catch (error) {
    if (!(error instanceof AnswerPending)) await finished(toUnifiError(error).code);
    throw error;
  }
}

async function runTool(
  runtime: Runtime,
  caller: Caller,
  request: CallRequest,
  loaded: LoadedTool,
): Promise<Outcome> {
  const { entry, tool } = loaded;
  const auditor = new CallAuditor(runtime, caller, request, entry, request.callId ?? randomUUID());
  try {
    const call = await openCall({ runtime, caller, request, auditor }, loaded);
    const { result, previewed } = mutates(tool)
      ? await (await import('./write.ts')).write(call, tool)
      : { result: await read(call, tool), previewed: false };
    return {
      tool: entry,
      result: call.controls.show_secrets && !previewed ? result : redactResult(result, loaded),
      previewed,
      assumedSite: call.assumedSite,
      exitCode: previewed
        ? EXIT.ok
        : exitCodeOf(result, mutates(tool) ? call.exitCode : tool.exitCode?.(result)),
    };
  } catch (thrown) {
    if (thrown instanceof AnswerPending) throw thrown;
    const error = withoutSecrets(toUnifiError(thrown), auditor.secrets);
    await auditor.failed(error);
    throw error;
  }
}

/** Identifies and authorises the caller, then validates the arguments. */
export async function openCall(
  parts: Pick<Call, 'runtime' | 'caller' | 'request' | 'auditor'>,
  loaded: LoadedTool,
): Promise<Call> {
  const { runtime, caller, request, auditor } = parts;
  const { entry } = loaded;
  const { settings } = runtime;
  const principal = await caller.identify();
  auditor.principal = principal;
  // Before the arguments are looked at, so a refused caller learns nothing from them.
  const { channel, remote } = caller;
  const refusal = refusalOf(entry, { principal, channel, remote, settings });
  if (refusal) throw refusal;
  if (request.readsOnly && (entry.mutates || entry.localOnly)) throw notARead(entry.name);

  const args = validate(loaded, request, settings);
  const call = new Call({ ...parts, principal, entry, ...args, callTool });
  if (args.controls.show_secrets) call.allowRevealing('secrets');
  return call;
}

function notARead(name: string): UnifiError {
  return new UnifiError('forbidden', `${name} is not a plain read, so it cannot be run this way.`, {
    hint: 'Call it by its own name, or through call_write_tool.',
  });
}

function redactResult(result: JsonObject, { entry, tool }: LoadedTool): JsonObject {
  const { shownOnce = [] } = tool;
  const shown = Object.entries(result).filter(([field]) => shownOnce.includes(field));
  return {
    ...redact(tool.conceal?.(result) ?? result, originOf(entry)),
    ...Object.fromEntries(shown),
  };
}

function exitCodeOf(result: JsonObject, own: number | undefined): number {
  const { errors, verification } = result as { errors?: unknown; verification?: JsonObject };
  if (verification?.status === 'mismatch') return EXIT.failed;
  const partial = Array.isArray(errors) && errors.length > 0 && 'count' in result;
  return own ?? (partial ? EXIT.partial : EXIT.ok);
}

/** A controller's refusal may quote what it was sent. */
export function withoutSecrets(error: UnifiError, secrets: string[]): UnifiError {
  const { message, hint, details } = error;
  const clean = scrub(redact({ message, hint, details }), secrets);
  return new UnifiError(error.code, clean.message, {
    ...clean,
    status: error.status,
    cause: error,
  });
}
