import { toolCommand } from '../../cli/command.ts';
import type {
  diagnoseController,
  healthCheck,
} from '../../core/features/controllers/doctor.tools.ts';

const TONES = { ok: 'good', warning: 'warn', failed: 'bad', skipped: 'dim' } as const;

export default {
  doctor: toolCommand<typeof diagnoseController>({
    tool: 'diagnose_controller',
    args: ['controller'],
    examples: [
      ['Check the connection to a controller', 'doctor harbour-dental'],
      ['Check the controller that holds a site', 'doctor "Saffron Bakery"'],
    ],
    view: {
      columns: [
        { header: 'CHECK', value: (row) => row.check.replace('_', ' ') },
        { header: 'STATUS', value: (row) => row.status, tone: (row) => TONES[row.status] },
        { header: 'DETAIL', value: (row) => row.detail, wrap: true },
      ],
      summary: ({ data, ok, controller }) =>
        [
          ...data.flatMap((check) => check.hint ?? []),
          ...(ok
            ? [
                `The controller ${controller} can be used. \`unifi fleet health -c ${controller}\` shows how its sites are.`,
              ]
            : []),
        ].join('\n'),
    },
  }),

  status: toolCommand<typeof healthCheck>({
    tool: 'health_check',
    examples: [['See who you are, and where commands run', 'status']],
    finish: (result, _flags, { tools }) => Promise.resolve({ ...result, server: tools.server }),
  }),
};
