// Categories are derived here, so that a tool's author never has to choose one.
import { wordsOf } from './words.ts';

type Keywords = Record<string, string>;

interface Described {
  name: string;
  description: string;
}

/** A module that is one product or one job is a category, whatever its tools are called. */
const BY_MODULE: Record<string, string> = {
  carrier: 'carrier',
  mobility: 'mobility',
  innerspace: 'floor-plans',
  protect: 'cameras',
  access: 'doors',
  connector: 'raw-api',
  site_manager: 'cloud',
  fleet: 'fleet',
  controller_selection: 'controllers',
  discovery: 'discovery',
  gateway: 'gateway',
};

/** The first category that has a word of the tool's name wins, and failing that, of its tags. */
const OURS: Keywords = {
  access: 'token audit role',
  security: 'firewall acl radius vpn zone',
  wifi: 'wifi wlan ssid voucher hotspot',
  clients: 'client guest',
  devices: 'device port firmware switch lag',
  networks: 'network dns wan vlan route dpi traffic',
  controllers: 'controller console credential backup',
  sites: 'site',
  monitoring: 'event alert alarm worker health benchmark',
};

const UPSTREAM: Keywords = {
  database: 'database db sql postgres sqlite mysql mongo redis table',
  files: 'file filesystem directory directories folder path',
  web: 'web http url browser fetch scrape html',
  network: 'network dns ping socket ip port traceroute',
  system: 'system process shell command exec env environment cpu',
  data: 'data json csv xml parse convert transform',
};

export function categoryOf(tool: { name: string; module: string; tags: string[] }): string {
  return BY_MODULE[tool.module] ?? firstMatch(OURS, [tool.name, ...tool.tags]) ?? 'general';
}

export function upstreamCategoryOf({ name, description }: Described): string {
  return firstMatch(UPSTREAM, [name, description]) ?? 'uncategorized';
}

function firstMatch(categories: Keywords, texts: string[]): string | undefined {
  for (const text of texts) {
    const words = new Set(wordsOf(text));
    const mentioned = (keyword: string) =>
      ['', 's', 'es'].some((plural) => words.has(keyword + plural));
    const found = Object.entries(categories).find(([, list]) => list.split(' ').some(mentioned));
    if (found) return found[0];
  }
  return undefined;
}
