// What the declarations of Protect's resources have in common.
import * as z from 'zod';
import { flag, type Flags } from '../../resources/edits.ts';
import { defineResource, type Resource } from '../../resources/resource.ts';
import { type Schema, shapeFor } from '../../resources/schema.ts';
import type { IntegrationSchemas, WriteSpec } from '../../resources/write-spec.ts';
import { omit } from '../../util/objects.ts';

export const MODULE = 'protect';
export const NEEDS = { application: 'protect' } as const;

const DEVICE_FIELDS = ['id', 'name', 'type', 'state', 'mac'];
const CAMERA_PATCH = 'PATCH /v1/cameras/{id}';

/** A live view's slots, and the cameras that each cycles through, are ordered. */
const SETS = [
  'objectTypes',
  'audioTypes',
  'armProfileIds',
  'cameraIds',
  'ringSettings',
  'automations',
];

interface Kind extends Pick<Resource, 'tags' | 'fields' | 'naming' | 'references' | 'write'> {
  path: string;
  noun: string;
  /** The descriptions of its two reading tools. */
  list: string;
  get?: string;
  named?: NonNullable<Resource['list']>['named'];
}

export function kind({ noun, path, list, get, named, ...own }: Kind): Resource {
  const word = noun.replaceAll(' ', '_');
  return defineResource({
    ...own,
    names: [`protect_${word}`, `protect_${word}s`],
    nouns: [noun, `${noun}s`],
    module: MODULE,
    target: 'console',
    integration: { ...NEEDS, path, bare: true },
    sets: SETS,
    argument: `${word}_id`,
    list: { description: list, named },
    get: get === undefined ? undefined : { description: get },
  });
}

export const device = ({ fields = [], ...own }: Kind) =>
  kind({ ...own, naming: { mac: 'mac' }, fields: [...DEVICE_FIELDS, ...fields] });

const name = flag(z.string().trim().min(1).describe('Its name'), 'name');
export const toggle = (description: string, path: string) =>
  flag(z.boolean().describe(description), path);
export const level = (description: string, path: string) =>
  flag(z.int().describe(description), path);
export const names = (description: string) =>
  z.array(z.string().trim().min(1)).describe(description);
export const led = toggle('Light its status LED', 'ledSettings.isEnabled');

async function schemas(): Promise<IntegrationSchemas> {
  return { shapes: (await import('./schemas.generated.ts')).protectShapes };
}

/** A doorbell's message expires by itself, so it is no setting, and has a tool of its own. */
export async function cameraSchemas(): Promise<IntegrationSchemas> {
  const { fields = {}, ...shape } = shapeFor((await schemas()).shapes, CAMERA_PATCH);
  return {
    shapes: {
      [CAMERA_PATCH]: { ...shape, fields: omit(fields, ['lcdMessage']) as Schema['fields'] },
    },
  };
}

export function updating(description: string, flags: Flags = {}, more: WriteSpec = {}): WriteSpec {
  return {
    schemas,
    flags: { name, ...flags },
    update: { method: 'PATCH', description, tags: ['rename', 'settings'] },
    ...more,
  };
}
