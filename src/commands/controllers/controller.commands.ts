import { toolCommand } from '../../cli/command.ts';
import { safe } from '../../cli/render/safe.ts';
import { isInteractive } from '../../cli/terminal.ts';
import type * as selection from '../../core/features/controllers/controllers.tools.ts';
import type { importControllers } from '../../core/features/controllers/import.tools.ts';
import type {
  registerCloudAccount,
  registerController,
} from '../../core/features/controllers/register.tools.ts';
import type { trustController } from '../../core/features/controllers/trust.tools.ts';
import type {
  removeController,
  updateController,
} from '../../core/features/controllers/update.tools.ts';

export const topics = { controller: 'Add, list and change the controllers that you look after' };

const added = ({ registered: { name } }: { registered: { name: string } }) =>
  `Added ${name}. Check it with \`unifi doctor ${name}\`.`;

export default {
  'controller add': toolCommand<typeof registerController>({
    tool: 'register_controller',
    args: ['name'],
    optionalArgs: true,
    examples: [
      ['Be guided, on a terminal', 'controller add'],
      [
        'Add a console from a script',
        'controller add office --url 192.168.1.1 --api-key-env OFFICE_KEY --fingerprint 3A:5F:… --confirm',
      ],
      [
        'Add a self-hosted controller',
        'controller add hosted --url unifi.example.com:8443 --username fleet --password-file -',
      ],
    ],
    prepare: async (input, _flags, session) =>
      isInteractive() ? (await import('./guided-add.ts')).guideController(input, session) : input,
    view: { text: added },
  }),

  'controller add-cloud': toolCommand<typeof registerCloudAccount>({
    tool: 'register_cloud_account',
    args: ['name'],
    examples: [['Add an account, typing its key', 'controller add-cloud cloud']],
    view: { text: added },
  }),

  'controller import': toolCommand<typeof importControllers>({
    tool: 'import_controllers',
    file: 'argument',
    examples: [
      ['See what a spreadsheet would add', 'controller import controllers.csv --dry-run'],
      ['Import it', 'controller import controllers.csv --confirm'],
    ],
    view: {
      text: ({ added, updated, unchanged }) =>
        `Added ${added}, updated ${updated}, left ${unchanged} unchanged.`,
    },
  }),

  'controller list': toolCommand<typeof selection.listControllers>({
    tool: 'list_controllers',
    examples: [['List them all', 'controller list']],
    view: {
      empty: 'No controllers. Add one with `unifi controller add`, or look around with --demo.',
      columns: [
        'name',
        'type',
        'url',
        { header: 'AUTH', value: (row) => row.auth, optional: true },
        {
          header: 'TRUST',
          value: (row) =>
            row.fingerprint ? 'pinned' : row.ca_sha256 ? 'ca' : row.insecure ? 'any' : 'system',
          tone: (row) => (row.insecure ? 'warn' : undefined),
          optional: true,
        },
        {
          header: 'NOTE',
          value: (row) => (row.enabled ? (row.default ? 'default' : null) : 'disabled'),
          optional: true,
        },
        { header: 'LABELS', value: (row) => row.labels, optional: true, wrap: true },
      ],
    },
  }),

  'controller update': toolCommand<typeof updateController>({
    tool: 'update_controller',
    args: ['name'],
    examples: [
      ['Replace its API key', 'controller update office --api-key-file new.key'],
      ['Connect its doors', 'controller update office --access-token-file access.token'],
      ['Leave it out of every command for now', 'controller update pier-kiosk --no-enabled'],
    ],
    view: {
      text: ({ updated }) =>
        safe(
          `Updated ${updated.name ?? ''}: ${updated.changes.map((change) => change.field).join(', ')}.`,
        ),
    },
  }),

  'controller trust': toolCommand<typeof trustController>({
    tool: 'trust_controller',
    args: ['name'],
    examples: [
      ['Accept a new or changed certificate', 'controller trust office'],
      ['Pin all that have no pin, after an import', 'controller trust --all'],
    ],
    view: {
      columns: [
        'name',
        'fingerprint',
        { header: 'ACCESS', value: (row) => row.access_fingerprint, optional: true },
      ],
    },
  }),

  'controller remove': toolCommand<typeof removeController>({
    tool: 'remove_controller',
    args: ['name'],
    examples: [['Forget a former customer', 'controller remove pier-kiosk']],
    view: { text: ({ removed }) => `Removed ${removed.name}.` },
  }),

  'controller use': toolCommand<typeof selection.selectController>({
    tool: 'select_controller',
    args: ['name'],
    examples: [
      ['Work on one controller for a while', 'controller use harbour-dental'],
      ['Stop', 'controller use --clear'],
    ],
    view: {
      text: ({ selected }) =>
        selected ? safe(`Using ${selected}.`) : 'No controller is selected.',
    },
  }),

  'controller current': toolCommand<typeof selection.getActiveController>({
    tool: 'get_active_controller',
    examples: [['See which controller a read would use', 'controller current']],
    view: {
      text: ({ name }) => safe(name ?? ''),
      summary: ({ source }) =>
        source ? `From the ${source}.` : 'None. Choose one with `unifi controller use NAME`.',
    },
  }),
};
