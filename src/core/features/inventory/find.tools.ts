import * as z from 'zod';
import { freshnessInput } from '../../fleet/freshness.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { counted } from '../../util/counted.ts';
import type { Readings } from './parts.ts';
import { parseQuery } from './query.ts';
import { ageOf, readFleet, whereOf } from './read.ts';

const KINDS = [
  ['devices', 'device'],
  ['clients', 'client'],
] as const;

export const fleetFind = defineTool({
  name: 'fleet_find',
  module: 'fleet',
  tier: 'read',
  description:
    'Find a device or a connected client on any site, with its access point or switch port.',
  tags: ['where', 'locate', 'search', 'lookup', 'mac', 'ip', 'hostname', 'printer', 'laptop'],
  target: 'fleet',
  input: {
    query: z.string().trim().min(1).max(200).describe('A MAC, IP or name, or part of one'),
    ...freshnessInput,
  },
  async run(input, context) {
    const query = parseQuery(input.query);
    const readings = await readFleet(input, context, ['devices', 'clients'], query.needles);
    const found = KINDS.flatMap(([part, kind]) =>
      readings.of[part].flatMap((reading) =>
        reading.content
          .filter((thing) => query.matches(thing))
          .map((thing) => ({ kind, thing, reading, exact: query.equals(thing) })),
      ),
    );
    const rows = found
      .sort((one, other) => Number(other.exact) - Number(one.exact))
      .map(({ kind, thing: { name, mac, ip, connected_to, port }, reading }) => ({
        ...whereOf(reading),
        ...{ kind, name, mac, ip, connected_to, port },
        ...ageOf(reading),
      }));
    const note = rows.length === 0 ? doubtOf(readings) : undefined;
    return { ...listOf(rows), errors: readings.errors, ...readings.age, ...(note && { note }) };
  },
});

/** Explains why a "not found" may be incomplete. */
function doubtOf({ errors, of }: Readings<'devices' | 'clients'>): string {
  const unasked = new Set(errors.map(({ controller, console }) => `${controller}/${console}`)).size;
  const stale = of.clients.filter((reading) => reading.stale).length;
  return [
    unasked > 0 && `${counted(unasked, 'controller')} could not be asked.`,
    stale > 0 && `${counted(stale, 'site')} had only a stale snapshot.`,
  ]
    .filter(Boolean)
    .join(' ');
}
