import { toolCommand } from '../../cli/command.ts';
import type { fleetFanout } from '../../core/features/fanout/fanout.tools.ts';
import { counted } from '../../core/util/counted.ts';
import { rowsOf } from '../../core/util/fields.ts';
import type { JsonObject } from '../../core/util/values.ts';

interface Line {
  name: string;
  ok: boolean;
  result: string;
}

export default {
  'fleet fanout': toolCommand<typeof fleetFanout, Line>({
    tool: 'fleet_fanout',
    args: ['tool'],
    flagNames: { arguments: 'input' },
    examples: [
      ["List one region's devices", 'fleet fanout list_devices --label region=south'],
      [
        'Pass arguments, and stop after 20 seconds',
        `fleet fanout list_clients --input '{"limit":5}' --deadline 20s --json`,
      ],
    ],
    view: {
      rows: ({ results }) =>
        Object.entries(results).map(([name, run]) => ({
          name,
          ok: run.ok,
          result: run.ok ? describe(run.data) : run.error,
        })),
      columns: [
        { header: 'CONTROLLER', value: (row) => row.name },
        { header: 'OK', value: (row) => row.ok, tone: (row) => (row.ok ? 'good' : 'bad') },
        { header: 'RESULT', value: (row) => row.result, wrap: true },
      ],
      summary: ({ succeeded, failed }) =>
        `${succeeded} answered, ${failed} did not. For the answers in full, add --json.`,
    },
  }),
};

function describe(result: JsonObject): string {
  const rows = rowsOf(result);
  if (!rows) return JSON.stringify(result);
  const failed = Array.isArray(result.errors) ? result.errors.length : 0;
  const count = counted(rows.length, 'row');
  return failed > 0 ? `${count}; ${failed} of its sites did not answer` : count;
}
