import { portProfiles } from '../../core/products/network/ports/port-profile.resource.ts';
import { ports } from '../../core/products/network/ports/port.resource.ts';
import type { JsonObject } from '../../core/util/values.ts';
import { resourceCommands } from '../resource-commands.ts';
import { column, optional } from '../resource-views.ts';

export const topics = {
  port: "See and change switches' ports",
  'port-profile': 'Share VLAN and PoE settings between ports',
};

const SITE = '--site "Harbour Dental"';

const TAGGED: Record<string, string> = { auto: 'all', block_all: 'none', custom: 'some' };

function link({ enabled, up, speed_mbps, full_duplex }: JsonObject) {
  if (!enabled) return 'disabled';
  if (!up) return up === null ? null : 'down';
  if (typeof speed_mbps !== 'number') return 'up';
  const speed = speed_mbps < 1000 ? `${speed_mbps} Mbit/s` : `${speed_mbps / 1000} Gbit/s`;
  return full_duplex === false ? `${speed} half` : speed;
}

const watts = (value: unknown) => Number(value).toFixed(1);

function power({
  poe_mode,
  poe_watts,
  poe_used_watts: used,
  poe_budget_watts: budget,
}: JsonObject) {
  if (!poe_watts) return poe_mode === 'off' ? 'off' : null;
  const share = used && budget ? ` (${watts(used)}/${Number(budget)})` : '';
  return `${watts(poe_watts)} W${share}`;
}

export default {
  ...resourceCommands(ports, 'port', {
    columns: [
      column('DEVICE', 'device_name'),
      column('PORT', 'port_idx', { align: 'right' }),
      optional('NAME', 'name'),
      { header: 'LINK', value: link, tone: (row) => (row.up ? undefined : 'dim') },
      column('NETWORK', 'network_name'),
      column('VLAN', 'vlan', { align: 'right' }),
      optional('PROFILE', 'profile_name'),
      { header: 'POE (TOTAL/BUDGET)', value: power, optional: true },
      column('ERRORS', 'errors', { align: 'right', tone: (row) => (row.errors ? 'warn' : 'dim') }),
      column('CONNECTED', 'connected', { wrap: true }),
    ],
    list: [
      ["See what is on a switch's ports", `port list "Core switch" ${SITE}`],
      ['List every port of a site', `port list ${SITE}`],
    ],
    get: [['Show one', `port get "Core switch" 1 ${SITE}`]],
    update: [
      [
        'Put a port on one network',
        `port update "Core switch" 12 --network Office --tagged none --name "Desk 4" ${SITE}`,
      ],
      ['Give it a profile', `port update "Core switch" 13 --profile Desk ${SITE}`],
      ['Disable it', `port update "Core switch" 14 --no-enabled ${SITE}`],
    ],
  }),
  ...resourceCommands(portProfiles, 'port-profile', {
    columns: [
      'name',
      column('NETWORK', 'network_name'),
      { header: 'TAGGED', value: (row) => TAGGED[String(row.tagged_vlan_mgmt)] ?? row.forward },
      column('POE', 'poe_mode'),
    ],
    list: [["List a site's", `port-profile list ${SITE}`]],
    get: [['Show one', `port-profile get Desk ${SITE}`]],
    create: [
      ['Make one for tills', `port-profile create Till --network Office --tagged none ${SITE}`],
    ],
    update: [['Turn off its PoE', `port-profile update Desk --poe off ${SITE}`]],
    delete: [['Delete one', `port-profile delete "Access point" ${SITE}`]],
  }),
};
