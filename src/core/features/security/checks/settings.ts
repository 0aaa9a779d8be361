import { defineCheck } from '../../findings/check.ts';
import { strengthOf } from '../password-strength.ts';
import { hasGateway } from '../sources/devices.ts';
import { settings } from '../sources/settings.ts';

const deviceSsh = defineCheck({
  id: 'device-ssh',
  title: 'Remote login to devices (SSH)',
  severity: 'high',
  thresholds: { shortest: 12 },
  rule: ({ shortest }) =>
    `Devices accept a guessable password over SSH. Medium if it is only shorter than ${shortest} characters, and low if password logins are turned on with a good one.`,
  needs: { settings },
  *judge({ settings }, { thresholds: { shortest }, command }) {
    const { sshEnabled, sshPasswordLogin, sshUser, sshPassword } = settings;
    if (sshEnabled === null) yield { unchecked: 'The settings do not say whether SSH is on.' };
    if (!sshEnabled || sshPasswordLogin === false) return;
    const subject = 'Device SSH';
    const fix = `Set a long one: ${command`setting update mgmt --ssh-password-file FILE`}`;
    const strength = strengthOf(sshPassword, shortest, [sshUser ?? '']);
    if (strength === 'guessable') {
      yield { subject, detail: 'Its password is among the first that an attacker would try.', fix };
    } else if (strength === 'short') {
      const detail = `Its password is shorter than ${shortest} characters.`;
      yield { subject, severity: 'medium', detail, fix };
    } else if (strength === 'hidden') {
      yield { unchecked: 'The controller does not show the SSH password to this account.' };
    } else if (sshPasswordLogin) {
      yield {
        subject,
        severity: 'low',
        detail: 'One shared password opens every device over SSH.',
        fix: `Accept only keys: ${command`setting update mgmt --set x_ssh_auth_password_enabled=false`}`,
      };
    }
  },
});

const snmpCommunity = defineCheck({
  id: 'snmp-default-community',
  title: 'Default monitoring password (SNMP)',
  severity: 'medium',
  thresholds: { defaults: ['public', 'private'] },
  rule: ({ defaults }) => `SNMP v1 and v2c are on, with the community ${defaults.join(' or ')}.`,
  needs: { settings },
  *judge({ settings: { snmpEnabled, snmpCommunity } }, { thresholds, command }) {
    if (snmpEnabled === false) return;
    if (snmpEnabled === null || snmpCommunity === null) {
      yield { unchecked: 'The SNMP settings are incomplete.' };
    } else if (thresholds.defaults.includes(snmpCommunity.toLowerCase())) {
      yield {
        subject: 'SNMP',
        detail: 'Devices answer to a well-known default community.',
        fix: `Change it: ${command`setting update snmp --community-file FILE`}`,
      };
    }
  },
});

const intrusionPrevention = defineCheck({
  id: 'intrusion-prevention-off',
  title: 'Intrusion prevention',
  severity: 'medium',
  rule: "The gateway's intrusion prevention is off. Low if it only detects.",
  needs: { hasGateway, settings },
  *judge({ hasGateway, settings: { ipsMode } }, { command }) {
    if (!hasGateway || ipsMode === 'ips' || ipsMode === 'ipsInline') return;
    const subject = 'Intrusion prevention';
    const fix = `Turn it on, if the gateway has the capacity: ${command`setting update ips --set ips_mode=ips`}`;
    if (ipsMode === 'disabled') yield { subject, detail: 'It is off.', fix };
    else if (ipsMode === 'ids') {
      yield { subject, severity: 'low', detail: 'It reports threats, and blocks none.', fix };
    } else yield { unchecked: 'The settings give no known mode of intrusion prevention.' };
  },
});

export const settingChecks = [deviceSsh, snmpCommunity, intrusionPrevention];
