import { Args, Flags } from '@oclif/core';
import { customCommand, helpExamples, toolCommand } from '../../cli/command.ts';
import { invoke } from '../../cli/invoke.ts';
import { outputFlags } from '../../cli/output.ts';
import { demoFlag, localFlag, SessionCommand } from '../../cli/session.ts';
import type {
  describeTool,
  listTools,
  toolStats,
} from '../../core/features/discovery/catalogue.tools.ts';
import type { searchTools } from '../../core/features/discovery/search.tools.ts';
import type { toolUsage } from '../../core/features/discovery/usage.tools.ts';
import { listed } from '../../core/util/choose.ts';
import { counted } from '../../core/util/counted.ts';
import { invalid } from '../../core/util/errors.ts';
import { isObject, withoutBlanks } from '../../core/util/values.ts';

export const topics = { tools: 'Find, describe and call tools by the names that MCP uses' };

class ToolsCall extends SessionCommand {
  static override summary = 'Run any tool by its name.';
  static override examples = helpExamples([
    ['Run a read', `tools call list_devices --input '{"site_id": "Harbour Dental"}'`],
    [
      'Preview a change from a file',
      'tools call register_controller --input @office.json --dry-run',
    ],
  ]);
  static override args = {
    name: Args.string({
      description: "The tool's name or alias",
      required: true,
      ignoreStdin: true,
    }),
  };
  static override flags = {
    input: Flags.string({ description: 'Its arguments', helpValue: 'JSON|@FILE|-', default: '{}' }),
    controller: Flags.string({ char: 'c', description: 'Controller name' }),
    site: Flags.string({ description: 'Site: name, short name or id' }),
    console: Flags.string({ description: 'Console behind a cloud account: name or id' }),
    'show-secrets': Flags.boolean({ description: 'Reveal secrets. Needs the admin role' }),
    'dry-run': Flags.boolean({ description: 'Show the plan and change nothing' }),
    confirm: Flags.boolean({ char: 'y', aliases: ['yes'], description: 'Apply without asking' }),
    plan: Flags.string({ description: 'With --confirm: apply only if the plan still has this id' }),
    out: Flags.string({
      description: 'Where to write a file that the tool delivers',
      helpValue: 'PATH',
    }),
    ...outputFlags,
    demo: demoFlag,
    local: localFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(ToolsCall);
    const { demo, local } = flags;
    process.exitCode = await this.inSession({ demo, local }, async (session) => {
      const { readJson } = await import('../../cli/local-files.ts');
      const given = await readJson(flags.input, '--input', session.runtime.settings);
      if (!isObject(given))
        throw invalid('--input is not a JSON object.', `For example: '{"limit": 5}'`);
      const { controller, site: site_id, console: console_id } = flags;
      const aim = withoutBlanks({
        controller,
        site_id,
        console_id,
        show_secrets: flags['show-secrets'],
      });
      const controls = withoutBlanks({
        dry_run: flags['dry-run'],
        confirm: flags.confirm,
        plan_id: flags.plan,
      });
      return invoke(session, { tool: args.name, input: { ...given, ...aim }, controls, flags });
    });
  }
}

const COUNTS_SHOWN = 25;

function commonest(counts: Record<string, number>): string {
  const pairs = Object.entries(counts).map(([name, count]) => `${name} ${count}`);
  return listed(pairs, COUNTS_SHOWN);
}

type ResultOf<Tool extends { run(...args: never[]): unknown }> = Awaited<ReturnType<Tool['run']>>;

function searchAdvice({ count, withheld = [], categories }: ResultOf<typeof searchTools>): string {
  const lines = withheld.map(({ reason }) => `Not shown: ${reason}`);
  if (categories) {
    if (count > 0) lines.push('No tool matches well.');
    lines.push(
      `Try other words, or \`unifi tools list --category\` with: ${categories.join(', ')}.`,
    );
  }
  return lines.join('\n');
}

function usageSummary({ totals, recording }: ResultOf<typeof toolUsage>): string {
  const { calls, tools, failures, error_rate, top_errors } = totals;
  const errors = top_errors.map(({ code, count }) => `${code} ${count}`).join(', ');
  const failed = `${failures} failed (${Number((error_rate * 100).toFixed(1))}%)`;
  return [
    calls > 0 && `${counted(calls, 'call')} to ${counted(tools, 'tool')}, of which ${failed}.`,
    errors && `Commonest errors: ${errors}.`,
    !recording && 'Recording is off (UNIFI_USAGE).',
  ]
    .filter(Boolean)
    .join(' ');
}

export default {
  'tools call': customCommand(ToolsCall),

  'tools list': toolCommand<typeof listTools>({
    tool: 'list_tools',
    examples: [['List the fleet tools', 'tools list --module fleet']],
    view: {
      empty: 'No tools.',
      columns: [
        'name',
        'tier',
        { header: 'COMMAND', value: (row) => row.command, optional: true },
        { header: 'DESCRIPTION', value: (row) => row.description, wrap: true },
      ],
    },
  }),

  'tools search': toolCommand<typeof searchTools>({
    tool: 'search_tools',
    args: ['query'],
    rest: 'query',
    examples: [['Find the command for a task', 'tools search reboot an AP']],
    view: {
      empty: 'No tool matches.',
      summary: searchAdvice,
      columns: [
        { header: 'COMMAND', value: (row) => row.command ?? `tools call ${row.name}` },
        'tier',
        { header: 'TOOL', value: (row) => row.name, optional: true },
        { header: 'DESCRIPTION', value: (row) => row.description, wrap: true },
      ],
    },
  }),

  'tools stats': toolCommand<typeof toolStats, { by: string; counts: string }>({
    tool: 'get_tool_stats',
    examples: [['Count the tools', 'tools stats']],
    view: {
      rows: ({ total, ...facets }) =>
        Object.entries(facets).map(([facet, counts]) => ({
          by: facet.replace('by_', ''),
          counts: commonest(counts),
        })),
      columns: ['by', { header: 'TOOLS', value: (row) => row.counts, wrap: true }],
      summary: ({ total }) => `${total} tools.`,
    },
  }),

  'tools usage': toolCommand<typeof toolUsage>({
    tool: 'get_tool_usage',
    examples: [["See the week's ten busiest tools", 'tools usage --limit 10 --since 7d']],
    view: {
      empty: 'No calls are on record.',
      columns: [
        'tool',
        { header: 'CALLS', value: (row) => row.calls, align: 'right' },
        { header: 'OK', value: (row) => `${Math.floor(row.success_rate * 100)}%`, align: 'right' },
        { header: 'P50 MS', value: (row) => row.p50_ms, align: 'right' },
        { header: 'P95 MS', value: (row) => row.p95_ms, align: 'right' },
        { header: 'LAST USED', value: (row) => row.last_used, optional: true },
        { header: 'TOP ERROR', value: (row) => row.top_errors[0]?.code, optional: true },
      ],
      summary: usageSummary,
    },
  }),

  'tools describe': toolCommand<typeof describeTool>({
    tool: 'describe_tool',
    args: ['name'],
    examples: [['See what a tool takes', 'tools describe fleet_health']],
  }),
};
