// `audit verify --file`. It is no tool call, since it must work where there is no store.
import { createReadStream } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { renderOptions } from '../../cli/output.ts';
import { render } from '../../cli/render/render.ts';
import type { View } from '../../cli/render/view.ts';
import type { Session } from '../../cli/session.ts';
import { headHash } from '../../core/audit/head.ts';
import { checkExport } from '../../core/features/audit/exported.ts';
import { AUDIT_CHAIN_KEY } from '../../core/platform/settings/audit.ts';
import { EXIT, fileProblem, invalid, UnifiError } from '../../core/util/errors.ts';
import type { JsonObject } from '../../core/util/values.ts';

export async function verifyFile(
  { runtime, signal }: Session,
  path: string,
  flags: JsonObject,
  view: View,
): Promise<number> {
  const head = headHash.optional().safeParse(flags.head);
  if (!head.success) {
    throw invalid('--head is not a hash.', 'Give the 64 hex digits of an earlier head.');
  }
  const options = { key: runtime.settings.get(AUDIT_CHAIN_KEY), head: head.data };
  const bytes = addAbortSignal(signal, path === '-' ? process.stdin : createReadStream(path));
  const verdict = await checkExport(bytes, options).catch((error: unknown) => {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new UnifiError('file_error', `Cannot read ${path}: ${fileProblem(error)}.`, {
      hint: 'Give a file that `unifi audit export` wrote.',
      cause: error,
    });
  });
  const { stdout } = await render({ ...verdict }, view, await renderOptions(flags, runtime));
  process.stdout.write(stdout);
  return verdict.ok ? EXIT.ok : EXIT.checkFailed;
}
