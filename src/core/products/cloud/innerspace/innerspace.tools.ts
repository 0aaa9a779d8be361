// InnerSpace, a console's floor plan application, reached directly or through the connector.
import * as z from 'zod';
import { presentSites, titleOf } from '../../../fleet/model.ts';
import { knownAs, matchesSite } from '../../../fleet/names.ts';
import type { ConsoleContext } from '../../../tool/context.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import type { Query } from '../../../unifi/api.ts';
import { text } from '../../../unifi/decode/fields.ts';
import { apiPath, recordIn, rowsIn } from '../../../unifi/envelope.ts';
import { choose, noSuch } from '../../../util/choose.ts';
import { hasCode, orElse, UnifiError } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { idOf, isUuid, reference } from '../account.ts';
import { consoleInput } from '../console-input.ts';

const innerspaceTool = {
  module: 'innerspace',
  tier: 'read' as const,
  target: 'console' as const,
  tags: ['floor plan', 'map', 'placement', 'building', 'coverage', 'survey'],
};

const console_id = consoleInput.optional();

/** The connector answers for a missing application as it does for a key that it refuses. */
function explain(context: ConsoleContext, error: unknown): never {
  const absent = context.console.facts?.applications?.includes('innerspace') === false;
  if (!absent || !hasCode(error, 'forbidden', 'not_found')) throw error;
  throw new UnifiError('unsupported', `${titleOf(context)} does not run InnerSpace.`, {
    hint: 'Install it on that console, or name another.',
    details: error.details,
  });
}

function read(context: ConsoleContext, path: string, query: Query): Promise<unknown> {
  const reading = context.api.integration('innerspace').request({ path, query });
  return reading.catch((error: unknown) => explain(context, error));
}

async function list(context: ConsoleContext, path: string, key: string, siteId?: string) {
  const reply = await read(context, path, { siteId });
  return rowsIn(reply, titleOf(context), key);
}

const floorPlans = (context: ConsoleContext) => list(context, '/v1/floor_plans', 'floor_plans');

/**
 * The vendor does not say which of a site's ids InnerSpace uses, and its rows name their site only
 * when filtered. So each id is tried until one gives rows.
 */
async function listOfSite(context: ConsoleContext, path: string, key: string, query: string) {
  const { console } = context;
  const sites = await orElse((await context.fleet()).refreshSites(console), presentSites(console));
  const site = sites.find((one) => matchesSite(one, query));
  const ids = site ? [site.uuid, site.legacyId, site.shortName].filter((id) => id !== null) : [];
  const isId = isUuid(query) || /^[\da-f]{24}$/i.test(query);
  for (const id of new Set(isId || !site ? [query, ...ids] : ids)) {
    const rows = await list(context, path, key, id);
    if (rows.length > 0) return rows;
  }
  if (site || isId) return [];
  throw noSuch('site', query, sites.map(knownAs), titleOf(context));
}

async function withFloorNames(context: ConsoleContext, rows: JsonObject[]): Promise<JsonObject[]> {
  if (!rows.some((row) => row.floor_plan_id)) return rows;
  const plans = await orElse(floorPlans(context), []);
  const names = new Map(plans.map(({ id, name }) => [id, name]));
  return rows.map((row) => ({ ...row, floor_plan_name: names.get(row.floor_plan_id) ?? null }));
}

const listing = (resource: string, key: string, description: string) =>
  defineTool({
    ...innerspaceTool,
    name: `list_innerspace_${resource}`,
    description,
    input: { console_id, site_id: reference('Only this site: name or id').optional() },
    async run({ site_id }, context) {
      const path = `/v1/${resource}`;
      const rows = await (site_id
        ? listOfSite(context, path, key, site_id)
        : list(context, path, key));
      return listOf(await withFloorNames(context, rows));
    },
  });

export const listings = [
  listing('floor_plans', 'floor_plans', "List a console's InnerSpace floor plans."),
  listing('access_points', 'access_points', 'List the access points placed on floor plans.'),
  listing('switches', 'switches', 'List the switches placed on floor plans.'),
  listing('inventory', 'devices', 'List the devices that are not yet on any floor plan.'),
];

export const getInnerspaceProject = defineTool({
  ...innerspaceTool,
  name: 'get_innerspace_project',
  description:
    "Get a console's whole InnerSpace project: plans, walls and placed devices. The geometry is in shapes, and can be large.",
  input: {
    console_id,
    mode: z.enum(['3D', '2D']).optional().describe('Heights are real only in 3D, the default'),
  },
  fields: ['project', 'plans', 'products'],
  async run({ mode }, context) {
    return recordIn(await read(context, '/v1/project', { mode }), titleOf(context));
  },
});

const filename = z
  .string()
  .min(1)
  .max(255)
  .refine((name) => !/[/\\\p{Cc}]|^\.+$/u.test(name), 'expected a bare file name, without / or \\');

/** Only the last two parts of the server's URL are used, so it cannot point anywhere else. */
async function imageOf(context: ConsoleContext, query: string): Promise<string> {
  const plan = choose(await floorPlans(context), query, { kind: 'floor plan' });
  const [path] = /\/assets\/[^/?#]+\/[^/?#]+(?=$|[?#])/.exec(text(plan.image_url) ?? '') ?? [];
  if (path) return `/v1${path.replace(/[^!-~]+/g, encodeURIComponent)}`;
  throw new UnifiError('not_found', `The floor plan "${query}" has no image.`, {
    hint: 'See which have one with `unifi innerspace floor-plan list`.',
  });
}

export const downloadInnerspaceAsset = defineTool({
  ...innerspaceTool,
  name: 'download_innerspace_asset',
  description: "Download a floor plan's image, or another of its files.",
  input: {
    console_id,
    plan_id: reference('Floor plan: name or id'),
    filename: filename.optional().describe("The asset's name (default: the plan's image)"),
  },
  async run({ plan_id, filename }, context) {
    const planId = () => idOf(plan_id, () => floorPlans(context), { kind: 'floor plan' });
    const path = filename
      ? apiPath`/v1/assets/${await planId()}/${filename}`
      : await imageOf(context, plan_id);
    const { contentType, body } = await context.api.integration('innerspace').download({ path });
    try {
      // A picture holds nothing that redaction would have hidden; anything else might.
      if (!contentType?.startsWith('image/')) await context.reveal('an asset that is no image');
      return await context.deliver({
        contentType: contentType ?? 'application/octet-stream',
        body,
      });
    } finally {
      body.destroy();
    }
  },
});
