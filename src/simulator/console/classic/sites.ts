import { reading, seconds } from '../../state/facts.ts';
import { slot } from '../../state/slot.ts';
import type { Console } from '../../state/types.ts';
import type { ConsoleModule } from '../context.ts';
import { adminsOf } from './admins.ts';
import { classic, classicSite, rows } from './api.ts';
import { healthOf } from './health.ts';
import { listedSites, siteRow } from './site-commands.ts';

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
        rows(listedSites(console).map((site) => ({ ...site, role: 'admin' }))),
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
