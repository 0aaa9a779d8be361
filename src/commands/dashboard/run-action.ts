// Makes a change on the ordinary screen, with the plan, prompt and report of its command.
import { createInterface } from 'node:readline/promises';
import { printError } from '../../cli/failure.ts';
import { type Invocation, invoke } from '../../cli/invoke.ts';
import type { Session } from '../../cli/session.ts';
import { toUnifiError } from '../../core/util/errors.ts';
import type { JsonObject } from '../../core/util/values.ts';
import type { Action } from './page.ts';

/** `flags` holds `--demo` or `--local`, for the commands that the report suggests. */
export async function runAction(action: Action, session: Session, flags: JsonObject) {
  const { spec } = action.command ?? {};
  if (!spec) throw new Error(`No command can ${action.label}.`);
  const { signal, progress } = session;
  process.stderr.write('\n');
  try {
    const input = await action.input();
    await invoke(session, { tool: spec.tool, view: spec.view, input, flags } as Invocation);
  } catch (error) {
    progress.clear();
    await printError(toUnifiError(error));
  }
  await waitForEnter(signal);
}

/** Ctrl-C and Ctrl-D also end the wait. */
async function waitForEnter(signal: AbortSignal): Promise<void> {
  if (signal.aborted) return;
  const reader = createInterface({ input: process.stdin, output: process.stderr, signal });
  await new Promise((resolve) => {
    reader.once('close', resolve);
    reader.question('\nPress Enter to return to the dashboard.').then(resolve, resolve);
  });
  reader.close();
}
