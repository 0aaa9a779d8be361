// The same settings as the classic API shows and changes them.
import { fieldsOf, Refusal } from '../../server/messages.ts';
import type { Call, Route } from '../../server/router.ts';
import {
  deviceTagsOf,
  type Entity,
  radiusProfilesOf,
  vpnServersOf,
  vpnTunnelsOf,
} from '../../state/configuration.ts';
import { legacyId, uplinksOf } from '../../state/facts.ts';
import { slot } from '../../state/slot.ts';
import type { Site } from '../../state/types.ts';
import { classic, classicSite, classicV2, rows } from '../classic/api.ts';
import type { ConsoleContext, ConsoleModule } from '../context.ts';
import { classicDns } from './classic-dns.ts';
import { groupRow, listFromRow } from './classic-groups.ts';
import { lanFromRow, lanRow, wifiFromRow, wlanRow } from './classic-rows.ts';
import { type EditableKind, type Fields, heeded, remove, save } from './collections.ts';
import { networks, wifiBroadcasts } from './configuration.ts';
import { trafficLists } from './firewall.ts';

interface Rest<T extends Entity> {
  name: string;
  kind: EditableKind<T>;
  toRow: (thing: T, site: Site) => Fields;
  fromRow: (row: Fields, site: Site, old?: T) => Fields;
  /** Rows of other kinds that share the list. */
  others?: (site: Site) => Fields[];
}

/** What was written to each row, so that a field with no official counterpart is kept. */
const writtenOf = slot<Site, Record<string, Fields>>('classic-fields', () => ({}));

function restRoutes<T extends Entity>(rest: Rest<T>): Route<ConsoleContext>[] {
  const { kind, toRow, fromRow } = rest;
  const path = `/s/{site}/rest/${rest.name}` as const;
  const rowOf = (thing: T, site: Site): Fields => ({
    ...writtenOf(site)[thing.id],
    ...toRow(thing, site),
    _id: legacyId(thing.id),
    site_id: site.legacyId,
  });
  const named = (call: Call, site: Site) => {
    const thing = kind.thingsOf(site).find(({ id }) => legacyId(id) === call.param('id'));
    if (!thing) throw new Refusal(400, 'No such id', 'api.err.IdInvalid');
    return thing;
  };
  const write = (row: Fields, site: Site, old?: T) => {
    if (typeof row.name !== 'string') throw new Refusal(400, 'No name', 'api.err.InvalidPayload');
    const thing = save(kind, site, fromRow(row, site, old), old);
    writtenOf(site)[thing.id] = row;
    return rows([rowOf(thing, site)]);
  };
  return [
    {
      on: `GET ${path}`,
      handle(call) {
        const site = classicSite(call);
        const others = (rest.others?.(site) ?? []).map((row) => ({
          ...row,
          site_id: site.legacyId,
        }));
        return rows([...kind.thingsOf(site).map((thing) => rowOf(thing, site)), ...others]);
      },
    },
    { on: `POST ${path}`, handle: (call) => write(fieldsOf(call.body), classicSite(call)) },
    {
      on: `PUT ${path}/{id}`,
      handle(call) {
        const site = classicSite(call);
        const old = named(call, site);
        const row = rowOf(old, site);
        return write({ ...row, ...heeded(fieldsOf(call.body), row, call.faults) }, site, old);
      },
    },
    {
      on: `DELETE ${path}/{id}`,
      handle(call) {
        const site = classicSite(call);
        remove(kind, site, named(call, site));
        return rows([]);
      },
    },
  ];
}

const identity = ({ id, name }: Entity) => ({ _id: legacyId(id), name });

const wansAndVpns = (site: Site) => [
  ...uplinksOf(site).map(({ id, key }, index) => ({
    _id: legacyId(id),
    name: `Internet ${index + 1}`,
    purpose: 'wan',
    wan_networkgroup: key,
    wan_failover_priority: index + 1,
    wan_type: 'dhcp',
  })),
  ...vpnServersOf(site).map((server) => ({
    ...identity(server),
    enabled: server.enabled,
    purpose: 'remote-user-vpn',
    vpn_type: 'wireguard-server',
    x_wireguard_private_key: `sim-private-key-${server.id.slice(-12)}`,
  })),
  ...vpnTunnelsOf(site).map((tunnel) => ({
    ...identity(tunnel),
    enabled: true,
    purpose: 'site-vpn',
    vpn_type: 'ipsec-vpn',
  })),
];

const tagRows = (site: Site) =>
  deviceTagsOf(site).map((tag) => ({
    ...identity(tag),
    member_table: site.devices.filter(({ id }) => tag.deviceIds.includes(id)).map(({ mac }) => mac),
  }));

/** The one group of its kind that every site starts with. */
const usualGroup = (site: Site, name: string, prefix: string) => [
  { _id: prefix + site.legacyId.slice(prefix.length), name, attr_no_delete: true },
];

const restList = (name: string, rowsOf: (site: Site) => object[]): Route<ConsoleContext> => ({
  on: `GET /s/{site}/rest/${name}`,
  handle: (call) => rows(rowsOf(classicSite(call))),
});

const v2List = (name: string, rowsOf: (site: Site) => object[]): Route<ConsoleContext> => ({
  on: `GET /site/{site}/${name}`,
  handle: (call) => ({ status: 200, body: rowsOf(classicSite(call)) }),
});

export const classicSettings: ConsoleModule[] = [
  classicDns,
  {
    api: classic,
    routes: [
      ...restRoutes({
        name: 'wlanconf',
        kind: wifiBroadcasts,
        toRow: wlanRow,
        fromRow: wifiFromRow,
      }),
      ...restRoutes({
        name: 'networkconf',
        kind: networks,
        toRow: lanRow,
        fromRow: lanFromRow,
        others: wansAndVpns,
      }),
      ...restRoutes({
        name: 'firewallgroup',
        kind: trafficLists,
        toRow: groupRow,
        fromRow: listFromRow,
      }),
      restList('tag', tagRows),
      restList('radiusprofile', (site) => radiusProfilesOf(site).map(identity)),
      restList('usergroup', (site) => usualGroup(site, 'Default', 'aa')),
    ],
  },
  {
    api: classicV2,
    routes: [v2List('apgroups', (site) => usualGroup(site, 'All APs', 'bb'))],
  },
];
