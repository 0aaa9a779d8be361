import { toolCommand } from '../../cli/command.ts';
import { formatBytes } from '../../cli/render/format.ts';
import { safe } from '../../cli/render/safe.ts';
import type { Column } from '../../cli/render/view.ts';
import type { listBackups } from '../../core/features/backup/backup.tools.ts';
import type { fleetBackup } from '../../core/features/backup/fleet-backup.tools.ts';
import { optional, sentence } from '../resource-views.ts';

export const topics = { backup: "List, make and save a console's backups" };

const size: Column<{ bytes: number | null }> = {
  header: 'SIZE',
  value: ({ bytes }) => formatBytes(bytes),
  align: 'right',
};

const saved = sentence('Saved {path} ({bytes} bytes).');

export default {
  'backup list': toolCommand<typeof listBackups>({
    tool: 'list_backups',
    examples: [['See the scheduled backups', 'backup list --controller hosted']],
    view: {
      empty: 'Network has no scheduled backups.',
      columns: ['filename', size, optional('VERSION', 'version'), optional('TIME', 'time')],
    },
  }),
  'backup download': toolCommand({
    tool: 'download_backup',
    args: ['filename'],
    out: 'required',
    examples: [['Save the newest scheduled one', 'backup download -c hosted --out hosted.unf']],
    view: saved,
  }),
  'backup create': toolCommand({
    tool: 'create_backup',
    out: 'required',
    examples: [['Take one now', 'backup create -c harbour-dental --out harbour.unf']],
    view: saved,
  }),
  'fleet backup': toolCommand<typeof fleetBackup>({
    tool: 'fleet_backup',
    examples: [
      ['Back up one region', 'fleet backup --dir backups --label region=south'],
      [
        'Back up everything nightly, and keep two weeks',
        'fleet backup --dir backups --keep 14 --confirm',
      ],
    ],
    view: {
      columns: [
        'file',
        size,
        {
          header: 'PRUNED',
          value: ({ pruned }) => pruned.length || null,
          optional: true,
          align: 'right',
        },
      ],
      summary: ({ count, errors, manifest }) =>
        safe(`${count} saved, ${errors.length} failed. Sizes and SHA-256 sums are in ${manifest}`),
    },
  }),
};
