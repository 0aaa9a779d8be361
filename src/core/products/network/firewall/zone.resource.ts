import { flag } from '../../../resources/edits.ts';
import { renamed, textField } from '../../../resources/field-table.ts';
import { defineResource, objectName } from '../../../resources/resource.ts';
import type { ObjectChange } from '../../../resources/write-spec.ts';
import { text, texts } from '../../../unifi/decode/fields.ts';
import { invalid } from '../../../util/errors.ts';
import { compact } from '../../../util/lists.ts';
import { classicSchema } from '../classic-schema.ts';
import { name, textList } from '../flags.ts';
import { onSite } from '../modules.ts';
import { schemas } from '../schemas.ts';
import { MAY_LOSE_ACCESS } from '../warnings.ts';
import { requireZones } from './firewall-kind.ts';
import { formerZones, movesIn, returnToFormerZones } from './former-zones.ts';

/** A zone's `networkIds` is reported to lag by about 300 ms. */
const ZONE_LAG_MS = 600;

export const firewallZones = defineResource({
  ...onSite,
  names: ['firewall_zone', 'firewall_zones'],
  nouns: ['firewall zone', 'firewall zones'],
  tags: ['zone-based', 'DMZ', 'segmentation'],
  argument: 'zone_id',
  integration: { path: '/firewall/zones', since: '10', filterSince: '10' },
  classic: {
    path: '/firewall/zone',
    v2: true,
    accepts: ['name', 'network_ids'],
    readOnly: ['cloud_template'],
    fields: {
      name: textField('name'),
      networkIds: renamed('network_ids', texts),
      'metadata.origin': {
        show: (row) => (row.default_zone === true ? 'SYSTEM_DEFINED' : 'USER_DEFINED'),
      },
    },
  },
  requires: requireZones,
  section: 'firewall_zones',
  references: { networkIds: 'networks' },
  sets: ['networkIds', 'network_ids'],
  list: {
    description: "List a site's firewall zones and the networks in each.",
    named: { network_names: 'networkIds' },
  },
  get: { description: 'Show one firewall zone.' },
  write: {
    schemas,
    classicSchema: () => classicSchema('firewall_zone'),
    flags: { name, networks: flag(textList('All the networks in it: names or ids'), 'networkIds') },
    defaults: { networkIds: [] },
    veto: refuseImpossible,
    warnings: zoneWarnings,
    remember: formerZones,
    followUps: returnToFormerZones,
    lagMs: ZONE_LAG_MS,
    create: { description: 'Create a firewall zone.', tags: ['add', 'new'] },
    update: {
      description: 'Rename a firewall zone, or set which networks are in it.',
    },
    remove: { description: 'Delete a custom firewall zone.', tags: ['remove'] },
  },
});

function refuseImpossible(change: ObjectChange): void {
  refuseLeavingInternal(change);
  const { before, after } = change;
  if (!before || after || !firewallZones.builtIn(before)) return;
  throw invalid(
    `The zone ${objectName(before)} is built in, and cannot be deleted.`,
    'Nothing was changed. Move its networks to other zones instead.',
  );
}

/** A network that leaves its zone falls back to Internal, so it cannot just leave Internal. */
function refuseLeavingInternal({ before, after, undo }: ObjectChange): void {
  // An undo goes on to add the network to its former zone.
  if (undo?.remembered) return;
  if (before?.name !== 'Internal' || !after) return;
  const kept = texts(after.networkIds);
  if (texts(before.networkIds).every((id) => kept.includes(id))) return;
  throw invalid(
    'A network cannot be taken out of Internal, because one in no other zone is put back there.',
    'Add it to the zone where it belongs, which takes it out of Internal.',
  );
}

async function zoneWarnings({ before, after, undo, list }: ObjectChange): Promise<string[]> {
  const [was, is] = [texts(before?.networkIds), texts(after?.networkIds)];
  const moved = new Set([...was, ...is].filter((id) => was.includes(id) !== is.includes(id)));
  if (moved.size === 0) return [];
  const returning = movesIn(undo).map(({ networkId }) => networkId);
  const movers = (await list('networks')).filter(({ id }) => moved.has(String(id)));
  return movers.flatMap((network) => {
    const title = text(network.name) ?? 'An unnamed network';
    return compact(
      is.includes(String(network.id))
        ? `${title} leaves the zone that it is in.`
        : !returning.includes(String(network.id)) &&
            `${title} moves to the Internal zone, and falls under its policies.`,
      network.default === true && `${title} is the management network, ${MAY_LOSE_ACCESS}`,
    );
  });
}
