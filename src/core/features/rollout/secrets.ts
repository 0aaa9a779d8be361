// The encrypted part of a step: its planned call, whose input may hold a secret.
import type { Reader } from '../../platform/store/store.ts';
import type { RolloutTables } from '../../platform/store/tables/rollouts.ts';
import type { Vault } from '../../platform/store/vault.ts';

interface SecretSlot {
  rollout_id: string;
  /** The step's. */
  number: number;
  /** Only 0.1.0 wrote `before`, the old passphrase. The journal keeps before-states now. */
  holds: 'new' | 'before';
}

const idOf = ({ rollout_id, number, holds }: SecretSlot) =>
  `rollout/${rollout_id}/${number}/${holds}`;

/** The row is deleted when the rollout ends. */
export function sealSecret(
  vault: Vault,
  slot: SecretSlot,
  value: unknown,
): RolloutTables['rollout_secrets'] {
  const id = idOf(slot);
  return { id, rollout_id: slot.rollout_id, sealed: vault.seal(value, id), expires_at: null };
}

export async function openSecret(read: Reader, vault: Vault, slot: SecretSlot): Promise<unknown> {
  const row = await read
    .selectFrom('rollout_secrets')
    .selectAll()
    .where('id', '=', idOf(slot))
    .executeTakeFirst();
  if (!row || (row.expires_at ?? Infinity) <= Date.now()) return undefined;
  return vault.open(row.sealed, row.id);
}
