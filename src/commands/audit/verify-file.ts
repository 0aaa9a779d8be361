// `audit verify --file`. It is no tool call, since it must work where there is no store.
import { renderOptions } from '../../cli/output.ts';
import { render } from '../../cli/render/render.ts';
import type { View } from '../../cli/render/view.ts';
import type { Session } from '../../cli/session.ts';
import { headHash } from '../../core/audit/head.ts';
import { bytesOf, checkExport } from '../../core/features/audit/exported.ts';
import { AUDIT_CHAIN_KEY } from '../../core/platform/settings/audit.ts';
import { EXIT, invalid } from '../../core/util/errors.ts';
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
  const bytes = bytesOf(path, signal, path === '-' ? process.stdin : undefined);
  const verdict = await checkExport(bytes, options);
  const { stdout } = await render({ ...verdict }, view, await renderOptions(flags, runtime));
  process.stdout.write(stdout);
  return verdict.ok ? EXIT.ok : EXIT.checkFailed;
}
