import { boolean, object, text } from '../../../unifi/decode/fields.ts';
import { defineSource } from '../../findings/source.ts';
import { siteRows } from './site-rows.ts';

export const settings = defineSource('the settings', async (reader) => {
  const rows = await siteRows(reader, '/rest/setting');
  const [mgmt, usg, ips, snmp, superMgmt] = ['mgmt', 'usg', 'ips', 'snmp', 'super_mgmt'].map(
    (key) => rows.find((row) => row.key === key),
  );
  return {
    sshEnabled: boolean(mgmt?.x_ssh_enabled),
    sshPasswordLogin: boolean(mgmt?.x_ssh_auth_password_enabled),
    sshUser: text(mgmt?.x_ssh_username),
    sshPassword: text(mgmt?.x_ssh_password),
    upnpEnabled: boolean(usg?.upnp_enabled),
    ipsMode: text(ips?.ips_mode),
    // A controller has no SNMP section until someone saves one.
    snmpEnabled: mgmt && !snmp ? false : boolean(object(snmp).enabled),
    snmpCommunity: text(snmp?.community),
    automaticBackups: boolean(superMgmt?.autobackup_enabled),
  };
});
