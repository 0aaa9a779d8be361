import { settings } from '../../core/products/network/settings/setting.resource.ts';
import { resourceCommands } from '../resource-commands.ts';
import { optional } from '../resource-views.ts';

export const topics = { setting: "Read and change a site's settings: time, syslog, SNMP, SSH…" };

const SITE = '--site "Harbour Dental"';

export default resourceCommands(settings, 'setting', {
  columns: ['key', 'about', optional('ENABLED', 'enabled')],
  list: [['List the keys', `setting list ${SITE}`]],
  get: [['See the time servers', `setting get ntp ${SITE}`]],
  update: [
    ['Set a time server', `setting update ntp --set ntp_server_1=time.example.com ${SITE}`],
    [
      'Send logs to a syslog server',
      `setting update rsyslogd --set enabled=true --set ip=10.20.0.14 --set port=514 ${SITE}`,
    ],
    ['Turn UPnP off', `setting update usg --set upnp_enabled=false ${SITE}`],
    ["Change devices' SSH password", `setting update mgmt --ssh-password-env SSH_PASSWORD ${SITE}`],
  ],
});
