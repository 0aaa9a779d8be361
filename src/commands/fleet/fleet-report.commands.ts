import { Flags } from '@oclif/core';
import { toolCommand } from '../../cli/command.ts';
import { safe } from '../../cli/render/safe.ts';
import type { fleetReport } from '../../core/features/report/report.tools.ts';
import type { ResultOf } from '../../core/tool/tool.ts';
import { counted } from '../../core/util/counted.ts';
import { invalid } from '../../core/util/errors.ts';
import type { saveReports } from './save-reports.ts';

type Written = ResultOf<typeof fleetReport> & Partial<Awaited<ReturnType<typeof saveReports>>>;

function checkOut(out: string, perLabel: boolean): void {
  if (/\.(pdf|docx?)$/i.test(out)) {
    throw invalid(
      `A report is HTML, so it cannot be saved as ${out}.`,
      'Give --out a name that ends in .html. For a PDF, open that in a browser and print it.',
    );
  }
  if (perLabel && /^-?$|\.html?$/i.test(out)) {
    throw invalid(
      '--per-label writes a file for each value.',
      'Give --out a folder, such as reports.',
    );
  }
}

function writtenText({ count, path, reports, unlabelled }: Written): string {
  const wrote = `Wrote ${reports ? counted(reports.length, 'report') : 'a report'} on ${counted(count, 'site')}`;
  return [
    path === undefined ? `${wrote}.` : `${wrote} to ${path}.`,
    ...(reports ?? []).map(
      ({ file, value, sites }) => `  ${file}: ${value}, ${counted(sites, 'site')}`,
    ),
    ...(unlabelled ? [`Left out: ${counted(unlabelled, 'site')} without that label.`] : []),
  ]
    .map(safe)
    .join('\n');
}

export default {
  'fleet report': toolCommand<typeof fleetReport>({
    tool: 'fleet_report',
    out: 'required',
    flagNames: { logo: null, documents: null, secrets: null },
    extraFlags: {
      logo: Flags.string({
        description: "The provider's logo: PNG, JPEG, GIF, WebP or SVG",
        helpValue: 'PATH',
      }),
      config: Flags.string({
        description: 'Show drift from this configuration file, or directory of them',
        helpValue: 'PATH',
      }),
    },
    async prepare(input, { out, logo, config }, { runtime: { settings } }) {
      checkOut(String(out), input.per_label !== undefined);
      const prepared = { ...input };
      if (typeof logo === 'string') {
        const { readBytes } = await import('../../cli/local-files.ts');
        prepared.logo = (await readBytes(logo, settings)).toString('base64');
      }
      if (typeof config === 'string') {
        const { readFiles, readSecrets } = await import('../config/local-documents.ts');
        const documents = await readFiles(config, settings);
        Object.assign(prepared, {
          documents,
          secrets: await readSecrets(documents, config, settings),
        });
      }
      return prepared;
    },
    save: async (path, file, signal) =>
      file.contentType === 'text/html'
        ? (await import('../../cli/local-files.ts')).saveFile(path, file, signal)
        : (await import('./save-reports.ts')).saveReports(path, file),
    examples: [
      [
        "One customer's last 30 days",
        'fleet report --label customer=tern-freight --out tern-freight.html',
      ],
      [
        'The whole fleet over a quarter',
        'fleet report --since 90d --title "Fourth quarter" --out q4.html',
      ],
      [
        'A report for each customer, in a folder',
        'fleet report --per-label customer --provider "Northwind IT" --timezone Europe/London --out reports',
      ],
    ],
    view: { text: writtenText },
  }),
};
