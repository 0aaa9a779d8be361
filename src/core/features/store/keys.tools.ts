import { CREDENTIAL_KEYS } from '../../platform/settings/access.ts';
import { rotate } from '../../platform/store/rotation.ts';
import { vaultService } from '../../platform/store/vault.ts';
import { defineTool } from '../../tool/tool.ts';

export const rotateFleetCredentials = defineTool({
  name: 'rotate_fleet_credentials',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description: `Re-encrypt all stored credentials under the newest key, in one transaction. Set ${CREDENTIAL_KEYS.name} to NEW,OLD first, and drop OLD afterwards.`,
  tags: ['encryption', 'master key', 'rekey', 'vault'],
  target: 'none',
  input: {},
  async plan(_input, context) {
    const vault = await context.runtime.use(vaultService);
    const store = await context.store();
    const due = await store.write((writer) => rotate(writer, vault, false));
    const key_id = vault.newestKeyId;
    if (due.rotated + due.others_rotated + due.logins_dropped === 0) {
      return { steps: [], unchanged: { ...due, key_id } };
    }
    const step = {
      summary: `Re-encrypt ${due.rotated} credentials, and all else that is sealed, under key ${key_id}`,
      target: { name: key_id },
      data: undefined,
    };
    return {
      steps: [step],
      warnings: ['Every process that shares this store needs the new key first.'],
      preview: { would_rotate: due.rotated, key_id },
    };
  },
  async apply(_plan, context) {
    const vault = await context.runtime.use(vaultService);
    const { registry } = await context.fleet();
    const done = await registry.edit((writer) => rotate(writer, vault, true));
    return { ...done, key_id: vault.newestKeyId };
  },
  undo: 'Put the former key first, and rotate again.',
});
