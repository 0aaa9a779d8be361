import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { ControllerConfig } from '../../fleet/model.ts';
import { credentialPurpose, DEFAULT_CONTROLLER } from '../../fleet/registry-snapshot.ts';
import { saveProperty } from '../../fleet/rows.ts';
import { MAX_CONTROLLERS } from '../../platform/settings/limits.ts';
import type { Writer } from '../../platform/store/store.ts';
import { type Vault, vaultService } from '../../platform/store/vault.ts';
import type { Context } from '../../tool/context.ts';
import { UnifiError } from '../../util/errors.ts';
import { batches } from '../../util/lists.ts';
import type { ControllerDraft } from './draft.ts';

const CONNECTION_FIELDS = [
  'url',
  'type',
  'fingerprint',
  'ca',
  'insecure',
  'proxy',
  'platform',
  'access',
] as const;

/** Saves all of the drafts, or none. `defaultName` null leaves the registry without a default. */
export async function saveDrafts(
  context: Context,
  drafts: ControllerDraft[],
  defaultName?: string | null,
): Promise<void> {
  const vault = await context.runtime.use(vaultService);
  const { registry } = await context.fleet();
  const added = drafts.flatMap((draft) => (draft.existing ? [] : { ...draft, id: randomUUID() }));
  const updated = drafts.flatMap(({ existing }) => existing ?? []);
  await registry.editControllers([...added, ...updated], async (writer) => {
    await insert(writer, vault, added, context.settings.get(MAX_CONTROLLERS));
    for (const draft of drafts) await update(writer, vault, draft);
    if (defaultName === undefined) return;
    const named = writer
      .selectFrom('controllers')
      .select('id')
      .where('name', '=', defaultName ?? '');
    await saveProperty(writer, DEFAULT_CONTROLLER, (await named.executeTakeFirst())?.id ?? '');
  });
}

export function checkRoom(total: number, limit: number): void {
  if (total <= limit) return;
  throw new UnifiError(
    'limit_exceeded',
    `That makes ${total.toLocaleString('en-US')} controllers, over the limit of ${limit.toLocaleString('en-US')}.`,
    {
      hint: `Remove some, or raise ${MAX_CONTROLLERS.name}.`,
    },
  );
}

async function insert(
  writer: Writer,
  vault: Vault,
  drafts: (ControllerDraft & { id: string })[],
  limit: number,
): Promise<void> {
  if (drafts.length === 0) return;
  const rows = await writer
    .selectFrom('controllers')
    .select('name')
    .where('registered', '=', 1)
    .execute();
  const taken = new Set(rows.map((row) => row.name));
  const clash = drafts.find((draft) => taken.has(draft.name));
  if (clash) throw changedMeanwhile(clash.name);
  checkRoom(taken.size + drafts.length, limit);

  for (const batch of batches(drafts)) {
    const values = batch.map(({ id, name, config, secrets }) => {
      const sealed = vault.seal(secrets, credentialPurpose(id, config));
      return { id, registered: 1, name, revision: id, config: JSON.stringify(config), sealed };
    });
    await writer.insertInto('controllers').values(values).execute();
  }
}

async function update(
  writer: Writer,
  vault: Vault,
  { name, existing, config, secrets }: ControllerDraft,
) {
  if (!existing) return;
  const { id } = existing;
  const row = await writer
    .selectFrom('controllers')
    .selectAll()
    .where('id', '=', id)
    .executeTakeFirst();
  if (row?.revision !== existing.revision) throw changedMeanwhile(name);

  // Only the fields that this edit changes, so that a simultaneous edit of others survives.
  const changed = Object.entries(config).filter(
    ([field, value]) => !isDeepStrictEqual(value, existing.config[field as keyof ControllerConfig]),
  );
  const merged = {
    ...(JSON.parse(row.config) as ControllerConfig),
    ...Object.fromEntries(changed),
  };
  const reconnect =
    secrets !== undefined ||
    CONNECTION_FIELDS.some((f) => !isDeepStrictEqual(config[f], existing.config[f]));
  await writer
    .updateTable('controllers')
    .set({
      config: JSON.stringify(merged),
      revision: reconnect ? randomUUID() : row.revision,
      sealed: secrets ? vault.seal(secrets, credentialPurpose(id, merged)) : row.sealed,
    })
    .where('id', '=', id)
    .execute();
  if (!reconnect) return;
  await writer.deleteFrom('logins').where('id', '=', id).execute();
  await writer
    .updateTable('consoles')
    .set({ capabilities: null, ...(config.url !== existing.config.url && { machine: null }) })
    .where('controller_id', '=', id)
    .execute();
}

function changedMeanwhile(name: string): UnifiError {
  return new UnifiError(
    'conflict',
    `Another command has just changed ${name}, so nothing was saved.`,
    {
      hint: 'Run this again.',
    },
  );
}
