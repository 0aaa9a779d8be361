import { toolCommand, type ToolCommandSpec } from '../../cli/command.ts';
import { formatBytes } from '../../cli/render/format.ts';
import { safe } from '../../cli/render/safe.ts';
import { number, object, objects, text } from '../../core/unifi/decode/fields.ts';
import { invalid } from '../../core/util/errors.ts';
import { amount, column, optional, state } from './columns.ts';

export const topics = {
  innerspace: "Read a console's floor plans and where its devices are",
  'innerspace floor-plan': 'Floor plans',
  'innerspace access-point': 'Access points on floor plans',
  'innerspace switch': 'Switches on floor plans',
  'innerspace inventory': 'Devices that are on no floor plan',
  'innerspace project': 'The whole model of a building',
  'innerspace asset': 'Floor plan images',
};

const placed = [
  'name',
  'model',
  state('STATUS', 'status'),
  column('FLOOR', 'floor_plan_name'),
  optional('MOUNT', 'mount'),
  optional('MAC', 'mac'),
];

function listing(noun: string, resource: string, what: string, view: ToolCommandSpec['view']) {
  const command = `innerspace ${noun} list`;
  return {
    [command]: toolCommand({
      tool: `list_innerspace_${resource}`,
      args: ['console_id'],
      examples: [
        [`List ${what}, through the cloud`, `${command} "Juniper Hotel"`],
        ['The same of a local console', `${command} -c harbour-dental`],
      ],
      view: { empty: `No ${what}.`, ...view },
    }),
  };
}

export default {
  ...listing('floor-plan', 'floor_plans', 'floor plans', {
    columns: [
      'name',
      amount('FLOOR', 'floor_number'),
      { header: 'IMAGE', value: (row) => text(row.image_url)?.split('/').at(-1) },
      optional('ID', 'id'),
    ],
  }),
  ...listing('access-point', 'access_points', 'placed access points', { columns: placed }),
  ...listing('switch', 'switches', 'placed switches', { columns: placed }),
  ...listing('inventory', 'inventory', 'unplaced devices', {
    columns: ['name', 'model', 'mac', optional('SERIAL', 'serial')],
  }),
  'innerspace project get': toolCommand({
    tool: 'get_innerspace_project',
    args: ['console_id'],
    examples: [
      ['Summarise a project', 'innerspace project get "Juniper Hotel"'],
      ['Export its geometry', 'innerspace project get "Juniper Hotel" --json'],
    ],
    view: {
      empty: 'The project has no plans.',
      rows: ({ plans, shapes }) =>
        objects(plans).map((plan) => ({
          ...plan,
          shapes: objects(shapes).filter(({ planId }) => planId === plan.id).length,
        })),
      columns: [column('PLAN', 'title'), 'type', amount('SHAPES', 'shapes'), optional('ID', 'id')],
      summary: ({ project }) =>
        `Project: ${text(object(project).title) ?? 'untitled'}. Add --json for the geometry.`,
    },
  }),
  'innerspace asset download': toolCommand({
    tool: 'download_innerspace_asset',
    args: ['plan_id', 'filename'],
    out: 'required',
    examples: [
      [
        "Save a floor plan's image",
        'innerspace asset download "Ground floor" --console "Juniper Hotel" --out ground-floor.png',
      ],
    ],
    prepare(input, { out }) {
      if (out !== '-' || !process.stdout.isTTY) return Promise.resolve(input);
      throw invalid(
        'An image cannot be shown on a terminal.',
        'Name a file with --out, or pipe it.',
      );
    },
    view: {
      text: ({ path, bytes }) => safe(`Saved ${String(path)} (${formatBytes(number(bytes))}).`),
    },
  }),
};
