import * as z from 'zod';
import { answerFromSnapshots, freshnessInput } from '../../fleet/freshness.ts';
import { placeOf, targetOfConsole } from '../../fleet/model.ts';
import { placeTitle } from '../../fleet/place-title.ts';
import type { FleetContext } from '../../tool/context.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { counted } from '../../util/counted.ts';
import {
  type CameraReading,
  type CameraReadings,
  onNamedSites,
  readCameras,
  storedCameras,
} from './cameras.ts';
import type { ClientRecord, InventoryReading, Part, Readings } from './parts.ts';
import { type InventoryQuery, parseQuery } from './query.ts';
import { ageOf, readFleet, whereOf } from './read.ts';

const KINDS = [
  ['devices', 'device'],
  ['clients', 'client'],
] as const;
const MOST_NEEDLES = 20;
const PARTS = KINDS.map(([part]) => part);

type SiteReadings = Readings<(typeof PARTS)[number]>;

export const fleetFind = defineTool({
  name: 'fleet_find',
  module: 'fleet',
  tier: 'read',
  description: 'Find a device, camera or client on any site, with its access point or switch port.',
  tags: [
    'where',
    'locate',
    'search',
    'lookup',
    'mac',
    'ip',
    'hostname',
    'printer',
    'laptop',
    'last seen',
  ],
  target: 'fleet',
  input: {
    query: z.string().trim().min(1).max(200).describe('A MAC, IP or name, or part of one'),
    ...freshnessInput,
  },
  async run(input, context) {
    const query = parseQuery(input.query);
    const [sites, cameras] = (await answerFromSnapshots(input, context))
      ? await fromSnapshots(context, query)
      : await Promise.all([
          readFleet({ fresh: true }, context, PARTS),
          readCameras(context, context.selection),
        ]);

    const onSites = KINDS.flatMap(([part, kind]) =>
      sites.of[part].flatMap((reading) =>
        reading.content
          .filter((thing) => query.matches(thing))
          .map((thing) => ({ row: rowOf(kind, thing, reading), exact: query.equals(thing) })),
      ),
    );
    const selected = await onNamedSites(context, context.selection, cameras.readings);
    const inProtect = matchingCameras(selected, sites, query);
    const rows = [...onSites, ...inProtect]
      .sort(
        (one, other) =>
          Number(other.exact) - Number(one.exact) ||
          Number(one.row.departed) - Number(other.row.departed) ||
          // So that snapshots and live replies come in one order.
          placeTitle(one.row).localeCompare(placeTitle(other.row)),
      )
      .map(({ row }) => row);
    const note = rows.length === 0 ? doubtOf(sites, cameras) : undefined;
    return { ...listOf(rows), errors: sites.errors, ...sites.age, ...(note && { note }) };
  },
});

/** The cameras come first, since their MACs choose which sites' clients are worth parsing. */
async function fromSnapshots(context: FleetContext, query: InventoryQuery) {
  const cameras = await storedCameras(context, context.selection, query.needles);
  const macs = cameras.readings.flatMap(({ content }) =>
    content.flatMap((camera) => (query.matches(camera) && camera.mac) || []),
  );
  // With many, testing each in the database costs more than parsing every site.
  const needles = macs.length > MOST_NEEDLES ? undefined : [...query.needles, ...macs];
  return [await readFleet({ cached: true }, context, PARTS, needles), cameras] as const;
}

function rowOf(kind: string, thing: ClientRecord, reading: InventoryReading<Part>) {
  return { ...whereOf(reading), ...describe(kind, thing), ...ageOf(reading) };
}

function describe(kind: string, { name, mac, ip, connected_to, port, last_seen_at }: ClientRecord) {
  const departed = last_seen_at !== undefined;
  return { kind, name, mac, ip, connected_to, port, departed, last_seen_at: last_seen_at ?? null };
}

/** Network knows a camera as a client, under another name, and so knows its port. */
function matchingCameras(readings: CameraReading[], sites: SiteReadings, query: InventoryQuery) {
  const found = readings.flatMap((reading) =>
    reading.content
      .filter((camera) => query.matches(camera))
      .map((camera) => ({ camera, reading })),
  );
  const macs = new Set<string | null>(found.flatMap(({ camera }) => camera.mac ?? []));
  const asClients = sites.of.clients.flatMap((reading) =>
    reading.content
      .filter(({ mac }) => macs.has(mac))
      .map((client) => rowOf('camera', client, reading)),
  );
  // A camera that was moved is also a departed client of its former site.
  const byMac = new Map(
    asClients
      .sort((one, other) => Number(other.departed) - Number(one.departed))
      .map((row) => [row.mac, row]),
  );
  return found.map(({ camera, reading: { console, age_seconds, stale } }) => {
    const row = byMac.get(camera.mac) ?? {
      ...placeOf(targetOfConsole(console)),
      site: null,
      ...describe('camera', { ...camera, connected_to: null, port: null }),
      ...{ age_seconds, stale },
    };
    return { row: { ...row, name: camera.name }, exact: query.equals(camera) };
  });
}

/** Explains why a "not found" may be incomplete. */
function doubtOf({ errors, of }: SiteReadings, cameras: CameraReadings): string {
  const keyOf = (place: { controller: string; console: string | null }) =>
    `${place.controller}/${place.console}`;
  const unasked = new Set(errors.map(keyOf));
  const withoutCameras = cameras.failures.filter(
    ({ target }) => !unasked.has(keyOf(placeOf(target))),
  );
  const stale = of.clients.filter((reading) => reading.stale).length;
  return [
    unasked.size > 0 && `${counted(unasked.size, 'controller')} could not be asked.`,
    withoutCameras.length > 0 &&
      `${counted(withoutCameras.length, 'console')} could not be asked for cameras.`,
    stale > 0 && `${counted(stale, 'site')} had only a stale snapshot.`,
  ]
    .filter(Boolean)
    .join(' ');
}
