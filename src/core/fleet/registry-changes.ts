// Records which controllers have changed, so that every process reloads only those.
import { sql } from 'kysely';
import { randomUUID } from 'node:crypto';
import type { Reader, Writer } from '../platform/store/store.ts';
import { batches } from '../util/lists.ts';
import { saveProperty } from './rows.ts';

const EPOCH = 'registry_revision';
const VERSION = 'registry_version';

/** Identifies one state of the registry. */
export interface RegistryHead {
  /** Changes when everything must be reloaded. Versions compare only within one epoch. */
  epoch: string | undefined;
  version: number;
}

export async function readHead(read: Reader): Promise<RegistryHead> {
  const rows = await read
    .selectFrom('properties')
    .selectAll()
    .where('name', 'in', [EPOCH, VERSION])
    .execute();
  const valueOf = (name: string) => rows.find((row) => row.name === name)?.value;
  return { epoch: valueOf(EPOCH), version: Number(valueOf(VERSION) ?? 0) };
}

/** The ids of the controllers that were added, changed or removed after `version`. */
export async function changedSince(read: Reader, version: number): Promise<string[]> {
  const changes = read.selectFrom('registry_changes').select('controller_id');
  return (await changes.where('version', '>', version).execute()).map((row) => row.controller_id);
}

export async function recordChanges(writer: Writer, controllerIds: string[]): Promise<void> {
  // The counter's row stays locked until the commit, so versions become visible in order, and a
  // reader that has seen one cannot miss an earlier one.
  const { value } = await writer
    .insertInto('properties')
    .values({ name: VERSION, value: '1' })
    .onConflict((conflict) =>
      conflict
        .column('name')
        .doUpdateSet({ value: sql`cast(cast(properties.value as bigint) + 1 as text)` }),
    )
    .returning('value')
    .executeTakeFirstOrThrow();
  const version = Number(value);
  for (const ids of batches([...new Set(controllerIds)])) {
    await writer
      .insertInto('registry_changes')
      .values(ids.map((controller_id) => ({ controller_id, version })))
      .onConflict((conflict) => conflict.column('controller_id').doUpdateSet({ version }))
      .execute();
  }
}

/** Makes every process reload the whole registry. */
export async function startEpoch(writer: Writer): Promise<void> {
  await saveProperty(writer, EPOCH, randomUUID());
  await writer.deleteFrom('registry_changes').execute();
}
