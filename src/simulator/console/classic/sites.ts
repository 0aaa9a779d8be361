import { reading, seconds } from '../../state/facts.ts';
import { slot } from '../../state/slot.ts';
import type { Console, Site } from '../../state/types.ts';
import type { ConsoleModule } from '../context.ts';
import { classic, classicSite, rows } from './api.ts';
import { healthOf } from './health.ts';

const siteRow = (site: Site) => ({
  _id: site.legacyId,
  name: site.shortName,
  desc: site.name,
  ...(site.shortName === 'default' && { attr_hidden_id: 'default', attr_no_delete: true }),
});

/** A console's admins, as the classic API lists them. */
const adminsOf = slot('admins', (console: Console, random) =>
  [
    { name: console.username, role: 'admin' },
    { name: 'helpdesk', role: 'readonly' },
  ].map(({ name, role }) => ({
    _id: random.hex(24),
    name,
    email: `${name}@msp.example`,
    is_super: role === 'admin',
    time_created: seconds(console.createdAt) - random.integer(30, 900) * 86_400,
    x_shadow: `$6$sim-shadow-${random.hex(24)}`,
    roles: console.sites.map((site) => ({
      site_id: site.legacyId,
      site_name: site.shortName,
      site_desc: site.name,
      role,
      permissions: [],
    })),
  })),
);

/** The running Network application. No backup carries this. */
export const processOf = slot('process', ({ createdAt, hardwareId }: Console) => ({
  startedAt: createdAt - reading(hardwareId, 3600, 9_000_000) * 1000,
  address: `10.0.0.${reading(hardwareId, 2, 250)}`,
}));

export const classicSites: ConsoleModule = {
  api: classic,
  routes: [
    {
      on: 'GET /self/sites',
      handle: ({ console }) =>
        rows(console.sites.map((site) => ({ ...siteRow(site), role: 'admin' }))),
    },
    {
      on: 'GET /stat/sites',
      handle: ({ console }) =>
        rows(console.sites.map((site) => ({ ...siteRow(site), health: healthOf(site) }))),
    },
    { on: 'GET /stat/admin', handle: ({ console }) => rows(adminsOf(console)) },
    { on: 'GET /s/{site}/stat/health', handle: (call) => rows(healthOf(classicSite(call))) },
    {
      on: 'GET /s/{site}/stat/sysinfo',
      handle: (call) => {
        const { networkVersion, displayName, name, kind, model, osVersion } = call.console;
        const unifiOs = { ubnt_device_type: model, console_display_version: osVersion };
        const { startedAt, address } = processOf(call.console);
        return rows([
          {
            uptime: seconds(Date.now() - startedAt),
            ip_addrs: [address],
            version: networkVersion,
            name: displayName,
            hostname: name,
            timezone: classicSite(call).timezone,
            update_available: false,
            autobackup: kind === 'self-hosted',
            ...(kind === 'unifi-os' && unifiOs),
          },
        ]);
      },
    },
  ],
};
