// What a step must keep secret: the value that it sets, and what would reverse it.
import type { Reader } from '../../platform/store/store.ts';
import type { RolloutTables } from '../../platform/store/tables/rollouts.ts';
import type { Vault } from '../../platform/store/vault.ts';

export type SecretRow = RolloutTables['rollout_secrets'];

export interface Slot {
  rollout_id: string;
  /** The step's. */
  number: number;
  holds: 'new' | 'before';
}

const idOf = ({ rollout_id, number, holds }: Slot) => `rollout/${rollout_id}/${number}/${holds}`;

/** Without `expires_at`, it is deleted when the rollout ends. */
export function sealSecret(vault: Vault, slot: Slot, value: unknown, expires_at?: number) {
  const id = idOf(slot);
  const { rollout_id } = slot;
  const sealed = vault.seal(value, id);
  return { id, rollout_id, sealed, expires_at: expires_at ?? null } satisfies SecretRow;
}

export async function openSecret(read: Reader, vault: Vault, slot: Slot): Promise<unknown> {
  const row = await read
    .selectFrom('rollout_secrets')
    .selectAll()
    .where('id', '=', idOf(slot))
    .executeTakeFirst();
  if (!row || (row.expires_at ?? Infinity) <= Date.now()) return undefined;
  return vault.open(row.sealed, row.id);
}
