import { binary, found, json } from '../../server/messages.ts';
import type { Route } from '../../server/router.ts';
import { isDown, iso, reading } from '../../state/facts.ts';
import { slot } from '../../state/slot.ts';
import type { Console, Device } from '../../state/types.ts';
import type { ConsoleApi, ConsoleContext, ConsoleModule } from '../context.ts';

const innerspace: ConsoleApi = {
  application: 'innerspace',
  base: '/integration',
  access: 'official',
  error: ({ status, message }) => json({ statusCode: status, message }, status),
};

/** A PNG of one pixel. */
export const FLOOR_IMAGE = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==',
  'base64',
);

export const buildingOf = slot('innerspace', ({ sites }: Console, random) => ({
  id: random.uuid(),
  /** The vendor does not say which of a site's ids this is, so a test may set another. */
  siteId: sites[0]?.id,
  floors: ['Ground floor', 'First floor'].map((name, index) => {
    const id = random.uuid();
    return {
      id,
      name,
      floor_number: index,
      image_url: `/proxy/innerspace/integration/v1/assets/${id}/floor-${index}.png`,
      ppm: 40,
      width: 1600,
      height: 1000,
    };
  }),
}));

const identity = ({ id, name, model, mac }: Device) => ({ id, name, model, mac, serial: null });

/** The first site's switches and access points, spread over the floors. */
function placed(console: Console) {
  const { floors } = buildingOf(console);
  const devices = console.sites[0]?.devices.filter(({ kind }) => kind !== 'gateway') ?? [];
  return devices.map((device, index) => ({
    kind: device.kind,
    view: {
      ...identity(device),
      floor_plan_id: floors[Math.floor((index * floors.length) / devices.length)]?.id,
      x: reading(device.id, 80, 1500),
      y: reading(device.id, 60, 940),
      status: isDown(device) ? 'offline' : 'online',
      ...(device.kind === 'ap'
        ? { height: 2.7, azimuth: 0, mount: 'ceiling' }
        : { type: 'switch' }),
    },
  }));
}

const placedOf = (wanted: string) => (console: Console) =>
  placed(console).flatMap(({ kind, view }) => (kind === wanted ? [view] : []));

const unplaced = ({ sites }: Console) =>
  sites[0]?.devices.filter(({ kind }) => kind === 'gateway').map(identity) ?? [];

function list(path: string, key: string, rows: (of: Console) => object[]): Route<ConsoleContext> {
  return {
    on: `GET /v1/${path}`,
    query: ['siteId'],
    handle({ console, query }) {
      const siteId = query.get('siteId');
      if (siteId === null) return json({ [key]: rows(console) });
      const matching = siteId === buildingOf(console).siteId ? rows(console) : [];
      // Only a floor plan names its site, and only when the request did.
      const site = key === 'floor_plans' && { site_id: siteId };
      return json({ [key]: matching.map((row) => ({ ...row, ...site })) });
    },
  };
}

function project(console: Console) {
  const { id: projectId, floors } = buildingOf(console);
  const times = { createdAt: iso(console.createdAt), updatedAt: iso(console.createdAt) };
  const corner = (x: number) => ({ x, y: 0, z: 0 });
  return {
    project: { id: projectId, title: console.displayName, ...times },
    plans: floors.map(({ id, name, floor_number }) => ({
      id,
      title: name,
      type: 'real',
      projectId,
      ordering: floor_number,
      location: { longitude: -1.25, latitude: 50.8, zoom: 18 },
      attenuation: null,
      ...times,
    })),
    shapes: floors.map(({ id, width }) => ({
      id,
      projectId,
      planId: id,
      status: 0,
      type: 'wall',
      variant: 'brick',
      position: [corner(0), corner(width)],
    })),
    products: [],
    wallTypes: [],
    attenuationObjectTypes: [],
  };
}

const routes: Route<ConsoleContext>[] = [
  list('floor_plans', 'floor_plans', (console) => buildingOf(console).floors),
  list('access_points', 'access_points', placedOf('ap')),
  list('switches', 'switches', placedOf('switch')),
  list('inventory', 'devices', unplaced),
  {
    on: 'GET /v1/project',
    query: ['mode'],
    handle: (call) => json({ data: project(call.console) }),
  },
  {
    on: 'GET /v1/assets/{plan}/{file}',
    handle({ console, param }) {
      const path = `/${param('plan')}/${param('file')}`;
      found(
        buildingOf(console).floors.find(({ image_url }) => image_url.endsWith(path)),
        'asset',
      );
      return binary('image/png', [FLOOR_IMAGE]);
    },
  },
];

export const innerspaceModules: ConsoleModule[] = [{ api: innerspace, routes }];
