import { Flags } from '@oclif/core';
import { toolCommand } from '../../cli/command.ts';
import type {
  diagnoseController,
  healthCheck,
} from '../../core/features/controllers/doctor.tools.ts';
import type { ResultOf } from '../../core/tool/tool.ts';

const TONES = { ok: 'good', warning: 'warn', failed: 'bad', skipped: 'dim' } as const;

function deepAdvice(deep: NonNullable<ResultOf<typeof diagnoseController>['deep']>): string[] {
  if (deep.recording) {
    const path = String(deep.recording.path);
    return [`Saved the replies to ${path}, with secrets removed and names and addresses replaced.`];
  }
  if (deep.failures.length + deep.unknown.length === 0) return [];
  return ['`--json` lists everything found. `--record FILE` saves the replies for a bug report.'];
}

export default {
  doctor: toolCommand<typeof diagnoseController>({
    tool: 'diagnose_controller',
    args: ['controller'],
    flagNames: { record: null },
    extraFlags: {
      record: Flags.string({
        description: 'Run the deep check, and save its replies, anonymised, for a bug report',
        helpValue: 'FILE',
      }),
    },
    outFlag: 'record',
    prepare: (input, { record }) =>
      Promise.resolve(record === undefined ? input : { ...input, record: true }),
    examples: [
      ['Check the connection to a controller', 'doctor harbour-dental'],
      ['Check the controller that holds a site', 'doctor "Saffron Bakery"'],
      ['Check that unifi understands all its replies', 'doctor harbour-dental --deep'],
    ],
    view: {
      columns: [
        { header: 'CHECK', value: (row) => row.check.replace('_', ' ') },
        { header: 'STATUS', value: (row) => row.status, tone: (row) => TONES[row.status] },
        { header: 'DETAIL', value: (row) => row.detail, wrap: true },
      ],
      summary: ({ data, ok, controller, deep }) =>
        [
          ...data.flatMap((check) => check.hint ?? []),
          ...(ok
            ? [
                `The controller ${controller} can be used. \`unifi fleet health -c ${controller}\` shows how its sites are.`,
              ]
            : []),
          ...(deep ? deepAdvice(deep) : []),
        ].join('\n'),
    },
  }),

  status: toolCommand<typeof healthCheck>({
    tool: 'health_check',
    examples: [['See who you are, and where commands run', 'status']],
    finish: (result, _flags, { tools }) => Promise.resolve({ ...result, server: tools.server }),
  }),
};
