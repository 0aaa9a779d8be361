// Checks the archives and the store as one chain, from record 1.
import { ChainCheck, type CheckOptions, FIRST_RECORD, type Verdict } from '../../audit/chain.ts';
import { addStored } from '../../audit/stored.ts';
import type { Reader } from '../../platform/store/store.ts';
import { invalid } from '../../util/errors.ts';
import { addExport, bytesOf, FILE_HINT, rangeOf } from './exported.ts';

export async function checkJoined(
  paths: string[],
  read: Reader,
  options: CheckOptions,
  signal: AbortSignal,
): Promise<Verdict> {
  const archives = [];
  for (const path of paths) {
    const range = await rangeOf(bytesOf(path, signal));
    if (!range) throw invalid(`${path} is not an audit archive.`, FILE_HINT);
    archives.push({ path, ...range });
  }

  const check = new ChainCheck(options, FIRST_RECORD);
  for (const { path } of archives.toSorted((a, b) => a.first - b.first || a.last - b.last)) {
    await addExport(check, bytesOf(path, signal));
    check.nextPart();
  }
  await addStored(check, read, signal);
  return check.verdict();
}
