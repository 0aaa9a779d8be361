import { commandModule } from '../classic/commands.ts';
import { siteManagement } from '../classic/site-commands.ts';
import type { ConsoleModule } from '../context.ts';
import { classicVouchers, hotspotCommands, siteCommands } from './classic-commands.ts';
import { networkClients } from './clients.ts';
import { networkConfiguration } from './configuration.ts';
import { networkDeviceActions } from './device-actions.ts';
import { networkDevices } from './devices.ts';
import { networkFirewall } from './firewall.ts';
import { networkSites } from './sites.ts';
import { networkSwitching } from './switching.ts';
import { networkVocabularies } from './vocabularies.ts';
import { networkVouchers } from './vouchers.ts';

export const networkModules: ConsoleModule[] = [
  networkSites,
  networkDevices,
  networkDeviceActions,
  networkClients,
  networkConfiguration,
  networkFirewall,
  networkSwitching,
  networkVouchers,
  networkVocabularies,
  classicVouchers,
  commandModule({ hotspot: hotspotCommands, sitemgr: { ...siteCommands, ...siteManagement } }),
];
