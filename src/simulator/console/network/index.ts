import type { ConsoleModule } from '../context.ts';
import { classicSettings } from './classic-settings.ts';
import { networkClients } from './clients.ts';
import { networkConfiguration } from './configuration.ts';
import { networkDevices } from './devices.ts';
import { networkSites } from './sites.ts';
import { networkVocabularies } from './vocabularies.ts';

export const networkModules: ConsoleModule[] = [
  networkSites,
  networkDevices,
  networkClients,
  networkConfiguration,
  networkVocabularies,
  ...classicSettings,
];
