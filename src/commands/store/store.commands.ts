import { toolCommand } from '../../cli/command.ts';
import { safe } from '../../cli/render/safe.ts';
import type { backupStore, restoreStore } from '../../core/features/store/backup.tools.ts';
import type { migrateStore } from '../../core/features/store/migrate.tools.ts';

export const topics = { store: "Back up, restore and move unifi's own database" };

export default {
  'store backup': toolCommand<typeof backupStore>({
    tool: 'backup_store',
    out: 'required',
    examples: [['Save the registry, history and audit log', 'store backup --out unifi-backup.db']],
    view: {
      text: ({ keep_too }) =>
        keep_too.length === 0
          ? 'Saved the store.'
          : `Saved the store. Its credentials open only with ${safe(keep_too.join(' and '))}, so keep that too.`,
    },
  }),

  'store restore': toolCommand<typeof restoreStore>({
    tool: 'restore_store',
    args: ['path'],
    examples: [['See what a backup would replace', 'store restore unifi-backup.db --dry-run']],
    view: {
      text: ({ controllers, audit_log, previous }) =>
        `Restored ${controllers} controllers. The audit log was ${audit_log}.\nThe store as it was: ${safe(previous)}`,
    },
  }),

  'store migrate': toolCommand<typeof migrateStore>({
    tool: 'migrate_store',
    examples: [
      ['Move to PostgreSQL, by the URL in a variable', 'store migrate --to env:NEW_DATABASE'],
      ['The same, with PGPASSWORD set', 'store migrate --to postgres://unifi@db.example/unifi'],
    ],
    view: {
      text: ({ to, rows }) =>
        `Copied ${rows.controllers ?? 0} controllers and ${rows.audit ?? 0} audit records to ${safe(to)}.\nSet UNIFI_DATABASE_URL to use it.`,
    },
  }),
};
