import type { Store } from './store.ts';

/**
 * Takes or renews a named lock that expires by itself, so a killed holder blocks nobody for long.
 */
export function takeLease(
  store: Store,
  name: string,
  holder: string,
  milliseconds: number,
): Promise<boolean> {
  return store.writeUnlocked(async (writer) => {
    const now = Date.now();
    const lease = { holder, expires_at: now + milliseconds };
    const { numInsertedOrUpdatedRows } = await writer
      .insertInto('leases')
      .values({ name, ...lease })
      .onConflict((conflict) =>
        conflict
          .column('name')
          .doUpdateSet(lease)
          .where((is) => is('leases.holder', '=', holder).or('leases.expires_at', '<=', now)),
      )
      .executeTakeFirstOrThrow();
    return numInsertedOrUpdatedRows === 1n;
  });
}

export async function releaseLease(store: Store, name: string, holder: string): Promise<void> {
  await store.writeUnlocked((writer) =>
    writer.deleteFrom('leases').where('name', '=', name).where('holder', '=', holder).execute(),
  );
}
