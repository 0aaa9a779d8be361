import { listBeside } from '../../../resources/collection.ts';
import { flag } from '../../../resources/edits.ts';
import type { Place } from '../../../resources/place.ts';
import { defineResource, nameOf, objectName } from '../../../resources/resource.ts';
import type { ObjectChange } from '../../../resources/write-spec.ts';
import { objects } from '../../../unifi/decode/fields.ts';
import { listed } from '../../../util/choose.ts';
import { hasCode, invalid, UnifiError } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { addressItem, portItem } from '../addresses.ts';
import { classicSchema } from '../classic-schema.ts';
import { name, textList } from '../flags.ts';
import { onSite } from '../modules.ts';
import { schemas } from '../schemas.ts';
import { groupFields, memberText } from './group-classic-fields.ts';
import { requirePorts } from './ports.ts';

export const trafficLists = defineResource({
  ...onSite,
  names: ['traffic_matching_list', 'traffic_matching_lists'],
  nouns: ['traffic matching list', 'traffic matching lists'],
  tags: ['firewall group', 'address group', 'port group', 'IP list'],
  argument: 'list_id',
  integration: { path: '/traffic-matching-lists', since: '10', filterSince: '10' },
  classic: { path: '/rest/firewallgroup', fields: groupFields },
  section: 'firewall_groups',
  sets: ['items', 'group_members'],
  list: {
    description: "List a site's named lists of ports or addresses, which firewall policies use.",
  },
  get: { description: 'Show one list of ports or addresses.' },
  write: {
    schemas,
    classicSchema: () => classicSchema('firewallgroup'),
    flags: {
      name,
      ports: flag(textList('All its ports, such as 80,8000-8080'), (ports) => ({
        type: 'PORTS',
        items: ports.map(portItem),
      })),
      addresses: flag(textList('All its addresses, subnets and ranges'), (addresses) => {
        const items = addresses.map(addressItem);
        const [isIpv6, ...others] = new Set(addresses.map((address) => address.includes(':')));
        if (others.length === 0)
          return { type: isIpv6 ? 'IPV6_ADDRESSES' : 'IPV4_ADDRESSES', items };
        throw invalid('One list cannot hold both IPv4 and IPv6.', 'Make a list for each.');
      }),
    },
    veto: (change, place) =>
      change.after ? refuseBadPorts(change) : refuseDeletingUsedList(change, place),
    create: {
      description: 'Create a named list of ports or addresses, for firewall policies to match.',
      tags: ['add', 'new'],
    },
    update: { description: 'Rename a list of ports or addresses, or set its items.' },
    remove: { description: 'Delete a list of ports or addresses.', tags: ['remove'] },
  },
});

function refuseBadPorts({ before, after }: ObjectChange): void {
  const portsOf = (list?: JsonObject) => objects(list?.items).map(memberText).join();
  if (after?.type === 'PORTS') requirePorts('Its items', portsOf(after), portsOf(before));
}

/** The console refuses this only for enabled policies. It would leave disabled ones broken. */
async function refuseDeletingUsedList(
  { before = {}, way }: ObjectChange,
  place: Place,
): Promise<void> {
  // Only the classic API lists every kind of user. It knows the list by another id, and names are unique.
  const source = {
    place,
    way: (await place.api.capabilities()).classic ? 'classic' : way,
  } as const;
  const lists = source.way === way ? [before] : await listBeside(source, 'traffic_matching_lists');
  const id = JSON.stringify(lists.find((list) => list.name === before.name)?.id ?? before.id);
  const users: string[] = [];
  for (const resource of ['firewall_policies', 'firewall_rules', 'port_forwards']) {
    const rules = await listBeside(source, resource).catch(noneIfUnsupported);
    for (const rule of rules.filter((one) => JSON.stringify(one).includes(id))) {
      users.push(objectName(rule) + (rule.enabled ? '' : ' (disabled)'));
    }
  }
  if (users.length === 0) return;
  throw new UnifiError('conflict', `${nameOf(trafficLists, before)} is used by ${listed(users)}.`, {
    hint: 'Change or delete those first.',
  });
}

/** A site has policies or legacy rules, and the classic API may be closed. */
function noneIfUnsupported(error: unknown): JsonObject[] {
  if (hasCode(error, 'unsupported')) return [];
  throw error;
}
