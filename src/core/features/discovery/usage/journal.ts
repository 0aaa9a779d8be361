// Opening the store, or committing to it, would cost a quick command more than its own work. So a
// call appends one line to a file, and the lines are folded into the store now and then.
import { appendFileSync, mkdirSync, statSync } from 'node:fs';
import type { FinishedCall } from '../../../pipeline/index.ts';
import type { Runtime } from '../../../platform/runtime.ts';
import { USAGE } from '../../../platform/settings/usage.ts';
import { storeService } from '../../../platform/store/service.ts';
import { journalPath } from './journal-path.ts';

const FOLD_AT_BYTES = 128 * 1024;
/** Reached only while the store cannot be written. */
const FULL_AT_BYTES = 32 * FOLD_AT_BYTES;
const FOLD_EVERY_MS = 1000;

const lastFold = new WeakMap<Runtime, number>();

export async function recordUsage(call: FinishedCall, runtime: Runtime): Promise<void> {
  if (!runtime.settings.get(USAGE)) return;
  const now = Date.now();
  const { tool, channel: door, outcome, durationMs } = call;
  const line = JSON.stringify([now, tool, door, outcome, Number(durationMs.toFixed(2))]);
  const size = append(runtime, line);
  if (size < FOLD_AT_BYTES || now - (lastFold.get(runtime) ?? 0) < FOLD_EVERY_MS) return;

  lastFold.set(runtime, now);
  const { foldJournal } = await import('./fold.ts');
  (await runtime.use(storeService)).writeLater((writer) => foldJournal(runtime, writer));
}

/** Returns the size that the journal had. */
function append(runtime: Runtime, line: string): number {
  const path = journalPath(runtime);
  try {
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (size === 0) mkdirSync(runtime.directories.data, { recursive: true, mode: 0o700 });
    if (size < FULL_AT_BYTES) appendFileSync(path, `${line}\n`, { mode: 0o600 });
    return size;
  } catch {
    // A read-only home is a fair way to run, and not worth a warning on every command.
    return 0;
  }
}
