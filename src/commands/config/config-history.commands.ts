import { Flags } from '@oclif/core';
import { toolCommand } from '../../cli/command.ts';
import { formatValue } from '../../cli/render/format.ts';
import { endingView } from '../../cli/render/rollout-status.ts';
import { safe, safeLines } from '../../cli/render/safe.ts';
import { formatTime } from '../../cli/render/time.ts';
import type { Column } from '../../cli/render/view.ts';
import type { compareConfig } from '../../core/features/config/compare.tools.ts';
import type { exportConfig } from '../../core/features/config/export/export.tools.ts';
import type { configHistory } from '../../core/features/config/history/history.tools.ts';
import type { rolloutStatus } from '../../core/features/rollout/manage.tools.ts';
import { placeTitle } from '../../core/fleet/place-title.ts';
import type { ResultOf } from '../../core/tool/tool.ts';
import { counted } from '../../core/util/counted.ts';
import { invalid } from '../../core/util/errors.ts';
import { groupBy } from '../../core/util/lists.ts';
import { siteColumn } from '../fleet/site-columns.ts';
import type { saveExport } from './save-export.ts';

type Printed = ResultOf<typeof exportConfig>;
type Export = Printed | (Omit<Printed, 'documents'> & Awaited<ReturnType<typeof saveExport>>);

const NAMES_SHOWN = 5;

function some(names: string[]): string {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  return names.slice(0, NAMES_SHOWN).join(', ') + more;
}

function leftOutLines({ left_out }: Export): string[] {
  const groups = groupBy(left_out, (row) =>
    row.generated ? row.section : JSON.stringify([row.section, row.name, row.reason]),
  );
  const lines = [...groups.values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const { section, name, reason, generated } = first;
    const rows = [first, ...others];
    if (generated)
      return `  ${section}, built in: ${some([...new Set(rows.map((row) => row.name ?? ''))])}`;
    return `  ${section}${name === null ? '' : ` ${name}`} at ${some(rows.map(placeTitle))}: ${reason}`;
  });
  return lines.length > 0 ? ['Left out:', ...lines].map(safe) : [];
}

function exportText(result: Export): string {
  if ('documents' in result) {
    const documents = result.documents.map(
      ({ source, content }) => `# ${source}\n${safeLines(content)}`,
    );
    return [documents.join('---\n'), ...leftOutLines(result).map((line) => `# ${line}`)].join('\n');
  }
  const { count, dir, files, other_files } = result;
  const others = `That folder also has ${some(other_files)}, which \`config diff\` and \`config apply\` read too.`;
  return [
    safe(`Exported ${counted(count, 'site')} to ${dir}: ${some(files)}.`),
    ...leftOutLines(result),
    ...(other_files.length > 0 ? [safe(others)] : []),
  ].join('\n');
}

const shown = (value: unknown) => (value === null ? 'unset' : formatValue(value));

function comparisonText({ data, sites }: ResultOf<typeof compareConfig>): string {
  const groups = groupBy(data, ({ section, name, field }) =>
    JSON.stringify([section, name, field]),
  );
  const lines = [...groups.values()].flatMap((rows) => {
    const [first] = rows;
    if (!first) return [];
    const { section, name, field, usual, usual_sites } = first;
    const camps = [...groupBy(rows, ({ found }) => shown(found))];
    const have =
      field === null
        ? usual === 'present'
          ? 'have it'
          : 'do not have it'
        : `have ${shown(usual)}`;
    return [
      `${[section, name, field].filter((part) => part !== null).join(' › ')}: ${usual_sites} sites ${have}`,
      ...camps.map(([found, odd]) => `  ${found} at ${some(odd.map(placeTitle))}`),
    ];
  });
  const odd = new Set(data.map(placeTitle)).size;
  const summary = `Compared ${counted(sites, 'site')}: ${odd === 0 ? 'none' : odd} with a difference from most of them.`;
  return [...lines.map(safe), ...(lines.length > 0 ? [''] : []), summary].join('\n');
}

const side = (key: 'from' | 'to'): Column<Record<'from' | 'to', unknown>> => ({
  header: key.toUpperCase(),
  value: (row) => shown(row[key]),
  wrap: true,
});

export default {
  'config export': toolCommand<typeof exportConfig>({
    tool: 'export_config',
    extraFlags: {
      dir: Flags.string({
        description: 'The folder to write to. Without it, the files are printed',
      }),
      overwrite: Flags.boolean({ description: 'Replace files of the same name in that folder' }),
    },
    async finish(result, { dir, overwrite }) {
      if (typeof dir !== 'string') return result;
      if (!dir) throw invalid('--dir is empty.', 'Name a folder, or leave it out.');
      const { documents, ...rest } = result as Printed;
      const { saveExport } = await import('./save-export.ts');
      return { ...rest, ...(await saveExport(dir, documents, overwrite === true)) };
    },
    examples: [
      ["Print one site's configuration", 'config export -c harbour-dental'],
      [
        'Adopt a region: a standard, and a file for each site',
        'config export --label region=south --dir PATH',
      ],
    ],
    view: { text: exportText },
  }),

  'config compare': toolCommand<typeof compareConfig>({
    tool: 'compare_config',
    examples: [
      ["Find the odd ones among a controller's sites", 'config compare -c hosted'],
      ['Compare only Wi-Fi, everywhere', 'config compare --section wifi'],
    ],
    view: { text: comparisonText },
  }),

  'config history': toolCommand<typeof configHistory>({
    tool: 'config_history',
    examples: [
      ['See what changed this week', 'config history'],
      [
        'See what others changed at one customer',
        'config history -c harbour-dental --origin elsewhere --since 30d',
      ],
    ],
    view: {
      empty: 'No change was seen in that period.',
      columns: [
        { header: 'SEEN', value: (row) => formatTime(row.seen_at) },
        siteColumn,
        {
          header: 'WHAT',
          value: ({ section, name, field }) =>
            [section, name, field].filter((part) => part !== null).join(' › '),
          wrap: true,
        },
        side('from'),
        side('to'),
        {
          header: 'BY',
          value: ({ call_id, admin }) =>
            call_id ? `us (${call_id.slice(0, 8)})` : (admin ?? 'someone else'),
          tone: ({ origin }) => (origin === 'elsewhere' ? 'warn' : undefined),
        },
      ],
      summary: ({ without_snapshots: unwatched, unreadable_snapshots: unreadable }) =>
        [
          unwatched.length > 0 &&
            `No snapshot yet of ${safe(some(unwatched.map(placeTitle)))}. \`unifi worker\` takes them.`,
          unreadable > 0 &&
            `${counted(unreadable, 'snapshot')} could not be read, for want of a credential key.`,
        ]
          .filter(Boolean)
          .join(' ') || undefined,
    },
  }),

  'config restore': toolCommand<typeof rolloutStatus>({
    tool: 'restore_config',
    examples: [
      [
        'See the way back to yesterday',
        'config restore -c harbour-dental --all-sites --to 24h --dry-run',
      ],
      [
        "Put back only a site's Wi-Fi",
        'config restore -c harbour-dental --all-sites --to 24h --section wifi --soak 1s',
      ],
    ],
    view: endingView,
  }),
};
