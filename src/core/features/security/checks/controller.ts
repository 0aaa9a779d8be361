// What belongs to a whole controller: its backups and its admins.
import { consoleAdmins } from '../../../unifi/extras.ts';
import { listed } from '../../../util/choose.ts';
import { defineCheck } from '../../findings/check.ts';
import { defineSource } from '../../findings/source.ts';
import { settings } from '../sources/settings.ts';

const isSelfHosted = defineSource(
  'the kind of controller',
  async ({ api }) => (await api.capabilities()).platform === 'self-hosted',
);

const admins = defineSource('the admins', ({ api }) => consoleAdmins(api));

const backupsOff = defineCheck({
  id: 'backups-off',
  title: 'Backups of a standalone controller',
  severity: 'medium',
  per: 'console',
  rule: "A self-hosted controller takes no automatic backups. UniFi OS schedules its own, outside Network's settings.",
  needs: { isSelfHosted, settings },
  *judge({ isSelfHosted, settings: { automaticBackups } }, { command }) {
    if (!isSelfHosted || automaticBackups) return;
    yield automaticBackups === null
      ? { unchecked: 'The settings do not say whether automatic backups are on.' }
      : {
          subject: 'Automatic backups',
          detail: 'The controller takes no backups by itself.',
          fix: `Turn them on: ${command`setting update super_mgmt --set autobackup_enabled=true`}`,
        };
  },
});

const NO_ADMINS = { unchecked: 'The controller lists no admins.' };

const manySuperAdmins = defineCheck({
  id: 'many-super-admins',
  title: 'Number of administrators',
  severity: 'low',
  per: 'console',
  thresholds: { most: 5 },
  rule: ({ most }) => `More than ${most} accounts have full control of a controller.`,
  needs: { admins },
  *judge({ admins }, { thresholds, command }) {
    if (admins.length === 0) yield NO_ADMINS;
    const supers = admins.filter(({ everywhere }) => everywhere);
    if (supers.length <= thresholds.most) return;
    const names = supers.map(({ name, email }) => name ?? email ?? 'unnamed');
    yield {
      subject: 'Super admins',
      detail: `${supers.length} accounts have full control: ${listed(names)}.`,
      fix: `Remove those who no longer need it. See them with: ${command`admin list`}`,
    };
  },
});

const defaultAdmin = defineCheck({
  id: 'default-admin-name',
  title: 'Default logins of a standalone controller',
  severity: 'low',
  per: 'console',
  thresholds: { names: ['admin', 'administrator', 'root', 'ubnt'] },
  rule: ({ names }) => `A self-hosted controller has a super admin named ${names.join(' or ')}.`,
  needs: { isSelfHosted, admins },
  *judge({ isSelfHosted, admins }, { thresholds }) {
    if (!isSelfHosted) return;
    if (admins.length === 0) yield NO_ADMINS;
    for (const { name, everywhere } of admins) {
      if (!everywhere || name === null || !thresholds.names.includes(name.toLowerCase())) continue;
      yield {
        subject: name,
        detail: 'It has full control, and its name is the first that an attacker would try.',
        fix: 'Give each person an account of their own in UniFi Network, then remove this one.',
      };
    }
  },
});

export const controllerChecks = [backupsOff, manySuperAdmins, defaultAdmin];
