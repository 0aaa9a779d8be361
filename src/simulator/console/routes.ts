import { classicBackups, classicDownloads } from './classic/backups.ts';
import { classicClientHistory, classicSessions } from './classic/client-history.ts';
import { classicGatewayStatus } from './classic/gateway-status.ts';
import { classicNeighbours } from './classic/neighbours.ts';
import { classicReports } from './classic/reports.ts';
import { classicDpi, classicTraffic } from './classic/traffic.ts';
import { classicCommands } from './classic/commands.ts';
import { classicInventory } from './classic/inventory.ts';
import { classicActiveClients, classicStations } from './classic/stations.ts';
import { classicEvents, classicSystemLog } from './classic/log.ts';
import { classicConfiguration } from './classic/config/index.ts';
import { classicSites } from './classic/sites.ts';
import type { ConsoleModule } from './context.ts';
import { innerspaceModules } from './innerspace/index.ts';
import { networkModules } from './network/index.ts';
import { protectModules } from './protect/index.ts';

/** Everything that a console's applications serve, directly and through the connector. */
export const consoleModules: ConsoleModule[] = [
  ...networkModules,
  classicSites,
  classicInventory,
  classicStations,
  classicActiveClients,
  classicClientHistory,
  classicSessions,
  classicTraffic,
  classicDpi,
  classicReports,
  classicNeighbours,
  classicGatewayStatus,
  classicCommands,
  ...classicConfiguration,
  classicEvents,
  classicSystemLog,
  classicBackups,
  classicDownloads,
  ...innerspaceModules,
  ...protectModules,
];
