import { createReadStream, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { registryService } from '../../fleet/registry.ts';
import { CREDENTIAL_KEYS } from '../../platform/settings/access.ts';
import {
  continuesAudit,
  copyStoreTo,
  replaceContents,
  withBackup,
  withScratch,
} from '../../platform/store/backup.ts';
import { sqlitePath } from '../../platform/store/open.ts';
import type { Reader } from '../../platform/store/store.ts';
import { onlyStep } from '../../tool/plan.ts';
import { defineTool } from '../../tool/tool.ts';
import { requireNoWorker, requireSqlite } from './guards.ts';
import { readRights, rightsToKeep, saveRights } from './restore-rights.ts';

const POSTGRES_TOOLS = "Use PostgreSQL's own pg_dump and pg_restore, as docs/deployment.md shows.";

export const backupStore = defineTool({
  name: 'backup_store',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description:
    "Save unifi's own SQLite store as one file, even while it is in use. Credentials stay encrypted, and their key is not included.",
  tags: ['sqlite', 'database', 'registry', 'disaster recovery'],
  target: 'none',
  localOnly: true,
  input: {},
  async run(_input, context) {
    const { runtime, settings } = context;
    requireSqlite(context, POSTGRES_TOOLS);
    await (await context.store()).flush();
    const file = await withScratch(runtime, async (path) => {
      copyStoreTo(path, runtime);
      // Audited only now, or every backup would end in a call that never finished.
      await context.reveal('the store');
      const body = createReadStream(path);
      return context.deliver({ contentType: 'application/vnd.sqlite3', body });
    });
    const keyFile = join(runtime.directories.data, 'credential.key');
    const keys = [
      ...(settings.isSet(CREDENTIAL_KEYS) ? [CREDENTIAL_KEYS.name] : []),
      ...(existsSync(keyFile) ? [keyFile] : []),
    ];
    return { ...file, keep_too: keys };
  },
});

async function controllerNames(read: Reader): Promise<string[]> {
  const query = read.selectFrom('controllers').select('name').where('registered', '=', 1);
  return (await query.orderBy('name').execute()).map(({ name }) => name);
}

async function keptRights(store: Reader, backup: Reader) {
  const audited = await backup.selectFrom('audit').select('seq').limit(1).executeTakeFirst();
  const sameHistory = audited !== undefined && (await continuesAudit(store, backup));
  return rightsToKeep(await readRights(store), await readRights(backup), sameHistory);
}

export const restoreStore = defineTool({
  name: 'restore_store',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description:
    "Put back a backup of unifi's own SQLite store. What it replaces is saved beside the store. Later audit records are kept, and no token gains a right.",
  tags: ['sqlite', 'database', 'registry', 'disaster recovery'],
  target: 'none',
  localOnly: true,
  input: { path: z.string().min(1).describe('A file from `unifi store backup`') },
  async plan({ path }, context) {
    requireSqlite(context, POSTGRES_TOOLS);
    await requireNoWorker(context);
    const { read } = await context.store();
    const present = await controllerNames(read);
    return withBackup(path, context.runtime, async (backup) => {
      const restored = await controllerNames(backup);
      const step = {
        summary: `Replace the store with ${resolve(path)}`,
        target: { name: 'store' },
        diff: [{ field: 'controllers', from: present.length, to: restored.length }],
        precondition: [present, restored],
        data: resolve(path),
      };
      const warnings = ['Whatever was registered, labelled or recorded since the backup is lost.'];
      if (!(await continuesAudit(read, backup))) {
        warnings.push("The audit log does not follow from the backup's, so it is replaced too.");
      }
      warnings.push(...(await keptRights(read, backup)).warnings);
      return { steps: [step], warnings };
    });
  },
  async apply(plan, { runtime, signal }) {
    const registry = await runtime.use(registryService);
    const stamp = new Date().toISOString().replace(/[-:.]/g, '');
    const previous = `${sqlitePath(runtime.directories)}.before-${stamp}`;
    return withBackup(onlyStep(plan).data, runtime, async (backup) => {
      const { auditKept } = await registry.edit(async (writer) => {
        // Under the write lock, so that nothing falls between the copy and the replacement.
        copyStoreTo(previous, runtime);
        const rights = await keptRights(writer, backup);
        const replaced = await replaceContents(writer, backup, signal);
        await saveRights(writer, rights);
        return replaced;
      });
      const controllers = (await controllerNames(backup)).length;
      return { controllers, audit_log: auditKept ? 'kept' : 'replaced', previous };
    });
  },
  async verify(_plan, context) {
    const { controllers } = await (await context.runtime.use(registryService)).current();
    // Throws if the key of a credential is missing.
    for (const controller of controllers.values()) controller.secrets();
    return { status: 'verified' };
  },
  impact: 'data-loss',
  undo: 'Restore the copy that was saved beside the store.',
});
