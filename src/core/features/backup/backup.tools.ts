// One console's backups. They hold every secret that it has, so taking one needs the admin role.
import * as z from 'zod';
import { consoleName, titleOf } from '../../fleet/model.ts';
import {
  backupCommand,
  makeBackup,
  openBackup,
  scheduledBackups,
} from '../../products/network/backups.ts';
import { historyInput } from '../../products/network/history-input.ts';
import { classicOnly, onConsole, requireClassic, sending } from '../../products/network/site.ts';
import { requireSecretsMayLeave } from '../../tool/attendance.ts';
import { onlyStep } from '../../tool/plan.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { noSuch } from '../../util/choose.ts';
import { UnifiError } from '../../util/errors.ts';

const tags = ['unf', 'export', 'configuration', 'disaster recovery'];

export const listBackups = defineTool({
  ...onConsole,
  name: 'list_backups',
  tier: 'read',
  description:
    'List the backups that Network has made on its own schedule, newest first. UniFi OS keeps its own elsewhere, and those are not listed.',
  tags: [...tags, 'autobackup'],
  ...classicOnly,
  input: {},
  async run(_, context) {
    await requireClassic(context, 'listing backups');
    return listOf(await scheduledBackups(context));
  },
});

export const downloadBackup = defineTool({
  ...onConsole,
  name: 'download_backup',
  tier: 'read',
  description: 'Save one of the backups that Network made on its schedule. Needs the admin role.',
  tags: [...tags, 'autobackup'],
  localOnly: true,
  remoteCommandLine: true,
  ...classicOnly,
  input: {
    filename: z.string().trim().min(1).optional().describe('As listed (default: the newest)'),
  },
  async run({ filename }, context) {
    await context.reveal('a backup');
    await requireClassic(context, 'downloading a backup');
    const backups = await scheduledBackups(context);
    if (backups.length === 0) {
      throw new UnifiError('not_found', `${titleOf(context)} has no scheduled Network backups.`, {
        hint: 'UniFi OS keeps its own elsewhere. Make one now with `unifi backup create`.',
      });
    }
    const backup = backups.find((one) => filename === undefined || one.filename === filename);
    if (!backup?.filename) {
      const names = backups.flatMap((one) => one.filename ?? []);
      throw noSuch('backup', filename ?? 'the newest', names, titleOf(context));
    }
    const path = `/dl/autobackup/${encodeURIComponent(backup.filename)}`;
    return {
      ...backup,
      ...(await context.deliver(await openBackup(context, path, backup.bytes))),
    };
  },
});

export const createBackup = defineTool({
  ...onConsole,
  name: 'create_backup',
  tier: 'destructive',
  description: "Make a new backup of a console's Network settings, for all its sites, and save it.",
  tags,
  localOnly: true,
  remoteCommandLine: true,
  ...classicOnly,
  input: historyInput,
  async plan({ history_days: days }, context) {
    requireSecretsMayLeave(context, 'a backup');
    await requireClassic(context, 'making a backup');
    const name = consoleName(context.console) ?? context.controller.name;
    const request = await backupCommand(context, 'backup', { days });
    return { steps: [sending(`Back up ${name}`, name, request, {})] };
  },
  async apply(plan, context) {
    const path = await makeBackup(context, onlyStep(plan).data.request);
    return context.deliver(await openBackup(context, path));
  },
  undo: 'A backup changes no setting.',
});
