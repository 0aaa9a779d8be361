// What the security review finds. Wren Books has nothing to find.
import { networksOf, wifiOf } from '../state/configuration.ts';
import { portForwardsOf } from '../state/firewall.ts';
import { settingsOf, upnpLeasesOf } from '../state/settings.ts';
import type { Console, Site } from '../state/types.ts';

const ALARM_COMPANY = {
  src: '198.51.100.0/24',
  src_limiting_enabled: true,
  src_limiting_type: 'ip',
};

/** By the name of a site, or of a console with one. Every site starts with its recorder open. */
const EXPOSURES: Record<string, (site: Site) => void> = {
  'Quarry Gym'(site) {
    settingsOf(site).ips = { ips_mode: 'disabled' };
    settingsOf(site).usg = { upnp_enabled: true };
    const lease = { proto: 'tcp', dst_port: '554', fwd: '10.20.0.61', fwd_port: '554' };
    upnpLeasesOf(site).push({ name: 'UPnP [Door camera]', ...lease });
    const [staff] = wifiOf(site);
    if (staff) staff.securityConfiguration.passphrase = 'Welcome2024';
  },
  'Saffron Bakery'(site) {
    Object.assign(site.devices.find(({ kind }) => kind === 'ap') ?? {}, {
      model: 'UAP Pro',
      modelCode: 'U7P',
    });
  },
  'copper-kettle'(site) {
    const lan = networksOf(site).find(({ name }) => name === 'Office');
    const guests = wifiOf(site).find(({ name }) => name === 'Guest');
    if (lan && guests) guests.network = { type: 'SPECIFIC', networkId: lan.id };
  },
  'tern-freight'(site) {
    settingsOf(site).mgmt = { x_ssh_username: 'ubnt', x_ssh_password: 'ubnt' };
  },
};

export function addDemoExposures(consoles: Console[]): void {
  for (const { kind, name, sites } of consoles) {
    for (const site of sites) {
      settingsOf(site).ips = { ips_mode: 'ips' };
      const isHosted = kind === 'self-hosted';
      if (isHosted && site.name !== 'Quarry Gym') {
        for (const forward of portForwardsOf(site)) Object.assign(forward, ALARM_COMPANY);
      }
      EXPOSURES[isHosted ? site.name : name]?.(site);
    }
  }
}
