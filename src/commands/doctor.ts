import { toolCommand } from '../cli/command.ts';
import type { diagnoseController, healthCheck } from '../core/tools/admin/doctor.tools.ts';

const TONES = { ok: 'good', warning: 'warn', failed: 'bad', skipped: 'dim' } as const;

export default {
  doctor: toolCommand<typeof diagnoseController>({
    tool: 'diagnose_controller',
    args: ['controller'],
    examples: [['Find out why a controller shows as down', 'doctor office']],
    view: {
      columns: [
        { header: 'CHECK', value: (row) => row.check.replace('_', ' ') },
        { header: 'STATUS', value: (row) => row.status, tone: (row) => TONES[row.status] },
        { header: 'DETAIL', value: (row) => row.detail, wrap: true },
      ],
      summary: ({ data }) => data.flatMap((check) => check.hint ?? []).join('\n'),
    },
  }),

  status: toolCommand<typeof healthCheck>({
    tool: 'health_check',
    examples: [['Check that the program and its store work', 'status']],
  }),
};
