// Re-encrypts every sealed value with the newest key. Tables are found by their `sealed` column, so
// a new one cannot be forgotten. A table's first column is its key.
import type { Kysely } from 'kysely';
import { listed } from '../../util/choose.ts';
import { hasCode, UnifiError } from '../../util/errors.ts';
import type { Writer } from './store.ts';
import type { Vault } from './vault.ts';

const PAGE = 200;

type AnyTables = Kysely<Record<string, Record<string, string>>>;

interface SealedTable {
  table: string;
  key: string;
}

export interface KeyRotation {
  /** Controllers' credentials. */
  rotated: number;
  /** Whatever else was sealed, such as logins. */
  others_rotated: number;
  /** Logins encrypted with a lost key. Logging in again replaces them. */
  logins_dropped: number;
  /** Other values encrypted with a lost key. They are kept in case that key is found. */
  unreadable: number;
}

/** Throws if a controller's credential cannot be read. Without `save`, it only counts. */
export async function rotate(writer: Writer, vault: Vault, save: boolean): Promise<KeyRotation> {
  const database = writer as unknown as AnyTables;
  const tally: KeyRotation = { rotated: 0, others_rotated: 0, logins_dropped: 0, unreadable: 0 };
  const lost = new Map<string, UnifiError>();

  for (const { table, key } of await sealedTables(writer)) {
    for await (const { id, sealed } of underOlderKeys(database, { table, key }, vault)) {
      const fresh = resealed(vault, sealed);
      if (typeof fresh === 'string') {
        tally[table === 'controllers' ? 'rotated' : 'others_rotated'] += 1;
        const update = database.updateTable(table).set({ sealed: fresh }).where(key, '=', id);
        if (save) await update.execute();
      } else if (table === 'controllers') {
        lost.set(id, fresh);
      } else if (table === 'logins') {
        tally.logins_dropped += 1;
        if (save) await database.deleteFrom(table).where(key, '=', id).execute();
      } else {
        tally.unreadable += 1;
      }
    }
  }
  if (lost.size > 0) throw await cannotRotate(writer, lost);
  return tally;
}

async function sealedTables({ introspection }: Writer): Promise<SealedTable[]> {
  return (await introspection.getTables())
    .filter(({ isView, columns }) => !isView && columns.some(({ name }) => name === 'sealed'))
    .map(({ name, columns }) => ({ table: name, key: columns[0]?.name ?? 'id' }));
}

async function* underOlderKeys(database: AnyTables, { table, key }: SealedTable, vault: Vault) {
  const query = database
    .selectFrom(table)
    .select([`${key} as id`, 'sealed'])
    .$castTo<{ id: string; sealed: string }>()
    .where('sealed', 'not like', `${vault.newestPrefix}%`)
    .orderBy(key)
    .limit(PAGE);
  let page = await query.execute();
  for (let last = page.at(-1); last; last = page.at(-1)) {
    yield* page;
    page = await query.where(key, '>', last.id).execute();
  }
}

function resealed(vault: Vault, sealed: string): string | UnifiError {
  try {
    return vault.reseal(sealed);
  } catch (error) {
    if (hasCode(error, 'credential_key')) return error;
    throw error;
  }
}

async function cannotRotate(writer: Writer, lost: Map<string, UnifiError>): Promise<UnifiError> {
  const rows = await writer
    .selectFrom('controllers')
    .select(['id', 'name'])
    .orderBy('name')
    .execute();
  const controllers = rows.filter(({ id }) => lost.has(id)).map(({ name }) => name);
  const [cause] = lost.values();
  return new UnifiError(
    'credential_key',
    `Nothing was rotated, because of ${listed(controllers)}. ${cause?.message ?? ''}`,
    { hint: cause?.hint, details: { controllers }, cause },
  );
}
