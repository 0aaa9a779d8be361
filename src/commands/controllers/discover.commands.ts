import { toolCommand } from '../../cli/command.ts';
import type {
  discoverConsoles,
  registerConsoles,
} from '../../core/features/controllers/discover.tools.ts';
import { listed } from '../../core/util/choose.ts';

export default {
  'controller discover': toolCommand<typeof discoverConsoles>({
    tool: 'discover_consoles',
    args: ['controller'],
    examples: [
      ['See the consoles behind every cloud account', 'controller discover'],
      [
        "List a large account's without asking each console",
        'controller discover cloud --no-probe',
      ],
    ],
    view: {
      empty: 'No consoles.',
      columns: [
        'controller',
        'console',
        { header: 'RUNS', value: (row) => row.applications, wrap: true },
        {
          header: 'NETWORK API',
          value: (row) => row.problem?.code.replaceAll('_', ' ') ?? row.apis,
          tone: (row) => (row.problem ? 'bad' : undefined),
        },
        { header: 'ALSO', value: (row) => row.also_registered_as, optional: true },
        { header: 'NETWORK', value: (row) => row.network_version, optional: true },
        { header: 'OS', value: (row) => row.os_version, optional: true },
        { header: 'SITES', value: (row) => row.sites, align: 'right', optional: true },
      ],
      summary: ({ data }) =>
        data.some((row) => row.alias === null)
          ? 'To give them names and labels of their own, run `unifi controller register`.'
          : undefined,
    },
  }),

  'controller register': toolCommand<typeof registerConsoles>({
    tool: 'register_consoles',
    rest: 'consoles',
    examples: [
      [
        "Name every console of an account after the cloud's name for it",
        'controller register -c cloud',
      ],
      [
        'Name and label one',
        'controller register "Juniper Hotel" -c cloud --alias juniper --label customer=juniper',
      ],
    ],
    view: {
      text: ({ data }) => `Registered ${listed(data.map((row) => row.alias))}.`,
    },
  }),
};
