import { Flags } from '@oclif/core';
import { type CommandFactory, toolCommand } from '../../cli/command.ts';
import { safe } from '../../cli/render/safe.ts';
import { formatTime } from '../../cli/render/time.ts';
import type { Tone, View } from '../../cli/render/view.ts';
import type { SessionCommand } from '../../cli/session.ts';
import type { Verdict } from '../../core/audit/chain.ts';
import type { archiveAuditLog } from '../../core/features/audit/archive.tools.ts';
import type * as chain from '../../core/features/audit/chain.tools.ts';
import type { searchAuditLog } from '../../core/features/audit/search.tools.ts';
import type { AuditMatch } from '../../core/features/audit/search.ts';
import type { JsonObject } from '../../core/util/values.ts';
import { siteColumn } from '../fleet/site-columns.ts';
import { describeRecord, oneRowEach } from './views.ts';

export const topics = {
  audit: 'Search, verify and archive the record of who changed what',
};

const TONES: Record<string, Tone> = {
  success: 'good',
  error: 'bad',
  denied: 'warn',
  unfinished: 'warn',
};
const resultOf = (row: AuditMatch) => (row.unfinished ? 'unfinished' : (row.result ?? ''));

function describeVerdict(verdict: Verdict) {
  const { ok, records, head, problems, first_seq, keyed, adopted, archived_through } = verdict;
  const extent = `${records} records${first_seq > 1 ? ` from record ${first_seq} on` : ''}`;
  if (!ok) return [`Not verified (${extent}).`, ...problems.map((p) => safe(p.message))].join('\n');
  const notes = [
    extent,
    keyed ? 'signed' : 'unsigned',
    adopted > 0 && `${adopted} adopted`,
    archived_through > 0 && `archived through record ${archived_through}`,
  ];
  return `The chain is intact: ${notes.filter(Boolean).join(', ')}.\nHead: ${head ?? 'none'}`;
}

const verdictView: View<Verdict> = { text: describeVerdict };

const verifyStore = toolCommand<typeof chain.verifyAuditChain>({
  tool: 'verify_audit_chain',
  flagNames: { archives: null },
  extraFlags: {
    archive: Flags.string({
      description: "All the log's archives, in any order, to check joined to the store",
      helpValue: 'PATH',
      multiple: true,
      exclusive: ['file'],
    }),
    file: Flags.string({
      description: 'Check this export instead of the store, or - for stdin',
      helpValue: 'PATH',
    }),
  },
  prepare: (input, { archive }) =>
    Promise.resolve(archive ? { ...input, archives: archive } : input),
  examples: [
    ['Check the log, and print its head', 'audit verify'],
    ['Check that nothing was cut off since', 'audit verify --head 9f2c…'],
    ['Check an export, on any machine', 'audit verify --file audit.jsonl'],
    ['Check the log from its first record', 'audit verify --archive audit-2025.jsonl'],
  ],
  view: verdictView,
});

// eslint-disable-next-line @typescript-eslint/no-unused-vars -- only a class can say that `run` is not abstract
declare class RunnableCommand extends SessionCommand {
  run(): Promise<void>;
}

/** The tool's command, except that `--file` runs without opening the store. */
const verify: CommandFactory = {
  ...verifyStore,
  create() {
    const StoreCommand = verifyStore.create() as typeof RunnableCommand;
    return class VerifyCommand extends StoreCommand {
      override async run(): Promise<void> {
        const flags: JsonObject = (await this.parse(VerifyCommand)).flags;
        const { file } = flags;
        if (typeof file !== 'string') return super.run();
        const { verifyFile } = await import('./verify-file.ts');
        process.exitCode = await this.inLocalSession({}, (session) =>
          verifyFile(session, file, flags, verdictView as View),
        );
      }
    };
  },
};

export default {
  'audit search': toolCommand<typeof searchAuditLog>({
    tool: 'search_audit_log',
    examples: [
      ['See what happened lately', 'audit search --since 2h'],
      ['See who changed what on one controller', 'audit search -c alder-law --since 7d'],
      ['See what a token was refused', 'audit search --principal acme-desk --result denied'],
      ['Find calls that never finished', 'audit search --result unfinished'],
    ],
    view: {
      empty: 'No audit records match.',
      rows: ({ data }) => oneRowEach(data),
      columns: [
        { header: 'TIME', value: (row) => row.timestamp && formatTime(row.timestamp, 'second') },
        { header: 'WHO', value: (row) => row.principal?.name },
        { header: 'WHAT', value: describeRecord, wrap: true },
        { ...siteColumn, header: 'WHERE', wrap: true },
        { header: 'OPERATION', value: (row) => row.operation, optional: true },
        { header: 'RESULT', value: resultOf, tone: (row) => TONES[resultOf(row)] ?? 'dim' },
        { header: 'ERROR', value: (row) => row.error?.code, optional: true },
        { header: 'DOOR', value: (row) => row.door, optional: true },
        { header: 'CALL', value: (row) => row.call_id?.slice(0, 8), optional: true },
      ],
      summary: ({ next_cursor }) =>
        next_cursor === null ? undefined : `For older records, add --cursor ${next_cursor}.`,
    },
  }),

  'audit verify': verify,

  'audit export': toolCommand<typeof chain.exportAuditLog>({
    tool: 'export_audit_log',
    out: 'required',
    examples: [
      ['Print the last day', 'audit export --since 1d --out -'],
      ['Save the whole log', 'audit export --out audit.jsonl'],
    ],
    view: { text: ({ count, head }) => `Exported ${count} records.\nHead: ${head ?? 'none'}` },
  }),

  'audit archive': toolCommand<typeof archiveAuditLog>({
    tool: 'archive_audit_log',
    flagNames: { path: null },
    // Not `--out`'s usual handling: the tool writes the file itself, to read it back.
    extraFlags: {
      out: Flags.string({
        description: 'The new file to write',
        helpValue: 'PATH',
        required: true,
      }),
    },
    prepare: (input, { out }) => Promise.resolve({ ...input, path: out }),
    examples: [['Keep a year in the store', 'audit archive --before 365d --out audit-2025.jsonl']],
    view: {
      text: ({ first_seq, last_seq, path }) =>
        `Moved records ${first_seq} to ${last_seq} to ${safe(path)}. Keep that file: it is their only copy.`,
    },
  }),

  'audit adopt': toolCommand<typeof chain.adoptAuditRecords>({
    tool: 'adopt_audit_records',
    examples: [
      ['Carry on under a new chain key', 'audit adopt'],
      ['Only if the log still holds a head that you kept', 'audit adopt --head 9f2c…'],
    ],
    view: { text: ({ adopted }) => `Adopted ${adopted} records.` },
  }),
};
