// The console's fixed lists, which firewall policies draw on.
import type { Route } from '../../server/router.ts';
import type { ConsoleContext, ConsoleModule } from '../context.ts';
import { FILTERED, network, page } from './api.ts';

const DPI_CATEGORIES = [
  { id: 0, name: 'Instant messengers' },
  { id: 1, name: 'Peer-to-peer networks' },
  { id: 3, name: 'File sharing' },
  { id: 4, name: 'Media streaming' },
  { id: 5, name: 'Email' },
  { id: 8, name: 'Online games' },
  { id: 24, name: 'Social networks' },
];

const DPI_APPLICATIONS = [
  { id: 65_538, name: 'BitTorrent' },
  { id: 196_609, name: 'FTP' },
  { id: 262_256, name: 'YouTube' },
  { id: 327_681, name: 'SMTP' },
];

const COUNTRIES = [
  { code: 'DE', name: 'Germany' },
  { code: 'GB', name: 'United Kingdom' },
  { code: 'IE', name: 'Ireland' },
  { code: 'US', name: 'United States' },
];

const list = (path: string, rows: object[], key: string): Route<ConsoleContext> => ({
  on: `GET /v1/${path}`,
  query: FILTERED,
  handle: (call) => page(call, rows, (row) => row, { filterable: [key, 'name'] }),
});

export const networkVocabularies: ConsoleModule = {
  api: network,
  routes: [
    list('dpi/categories', DPI_CATEGORIES, 'id'),
    list('dpi/applications', DPI_APPLICATIONS, 'id'),
    list('countries', COUNTRIES, 'code'),
  ],
};
