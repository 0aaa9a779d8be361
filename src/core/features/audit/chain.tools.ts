import { Readable } from 'node:stream';
import * as z from 'zod';
import { headHash } from '../../audit/head.ts';
import { auditService } from '../../audit/log.ts';
import { ADOPT_TOOL, ADOPTION } from '../../audit/record.ts';
import { checkStore } from '../../audit/stored.ts';
import { AUDIT_CHAIN_KEY } from '../../platform/settings/audit.ts';
import type { Context } from '../../tool/context.ts';
import { onlyStep } from '../../tool/plan.ts';
import { defineTool } from '../../tool/tool.ts';
import { EXIT, UnifiError } from '../../util/errors.ts';
import { pastMoment } from '../../util/values.ts';
import { checkJoined } from './joined.ts';
import { exportChain } from './export.ts';

const head = headHash
  .optional()
  .describe('An earlier head, kept elsewhere, that the log must hold');

async function checkChain({ store, settings, signal }: Context, head?: string) {
  return checkStore((await store()).read, { key: settings.get(AUDIT_CHAIN_KEY), head }, signal);
}

export const verifyAuditChain = defineTool({
  name: 'verify_audit_chain',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description:
    'Check that no audit record was edited, deleted, inserted or moved. Keep the head that it returns somewhere else: only that shows a cut-off tail.',
  tags: ['audit', 'tamper', 'integrity', 'hash', 'compliance'],
  target: 'none',
  audited: true,
  input: {
    head,
    archives: z
      .array(z.string().min(1))
      .min(1)
      .optional()
      .describe("The paths of all the log's archives, to check with it. Local command line only"),
  },
  async run({ head, archives }, context) {
    if (!archives) return (await checkChain(context, head)).verdict();
    const { caller, store, settings, signal } = context;
    if (caller.channel !== 'cli') {
      throw new UnifiError('local_only', 'Only the local command line may name files.', {
        hint: 'Leave the archives out, to check the records that are in the store.',
      });
    }
    const options = { key: settings.get(AUDIT_CHAIN_KEY), head };
    return checkJoined(archives, (await store()).read, options, signal);
  },
  exitCode: ({ ok }) => (ok ? undefined : EXIT.checkFailed),
});

export const exportAuditLog = defineTool({
  name: 'export_audit_log',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description:
    'Export the audit log as JSON lines, oldest first. The file can be verified on its own, whole or as a window.',
  tags: ['audit', 'download', 'jsonl', 'siem'],
  target: 'none',
  audited: true,
  // Records were redacted when written, and one changed character would break their hashes.
  shownOnce: ['content'],
  input: {
    since: pastMoment.optional().describe('From this time: 2h, 7d or a date'),
    until: pastMoment.optional().describe('Before this time'),
    limit: z.int().positive().optional().describe('Only the newest so many (default: all)'),
  },
  async run(window, { store, settings, signal, deliver }) {
    const key = settings.get(AUDIT_CHAIN_KEY);
    const { span, head, lines } = await exportChain((await store()).read, window, key, signal);
    const body = Readable.from(lines, { objectMode: false });
    const file = await deliver({ contentType: 'application/x-ndjson', body });
    return { count: span.last - span.first + 1, head, ...file };
  },
});

export const adoptAuditRecords = defineTool({
  name: ADOPT_TOOL,
  module: 'admin_tools',
  tier: 'fleet-admin',
  description:
    'Vouch for the audit records written before the chain key was set, changed or removed. A forgery looks just like them, so give a head that you kept elsewhere.',
  tags: ['audit', 'chain key', 'hmac', 'sign', 'lost key'],
  target: 'none',
  localOnly: true,
  input: { head },
  async plan({ head }, context) {
    const check = await checkChain(context, head);
    const damage = check.verdict().problems.filter(({ code }) => code !== 'signature');
    const missingHead = damage.find(({ code }) => code === 'head');
    if (missingHead) {
      throw new UnifiError('conflict', missingHead.message, {
        hint: 'Nothing was adopted. Compare the log with your last export.',
      });
    }
    if (!check.unvouched) return { steps: [] };
    const { firstSeq, count, lastHash } = check.unvouched;
    const step = {
      summary: `Vouch for ${count} audit records, from record ${firstSeq} on`,
      target: { name: 'audit' },
      precondition: lastHash,
      data: { first_seq: firstSeq, records: count, through: lastHash },
    };
    const warnings = damage
      .slice(0, 3)
      .map(({ message }) => `${message} Adopting the records does not repair that.`);
    if (!head) warnings.push('Without --head, nothing shows that these records are genuine.');
    if (!context.settings.isSet(AUDIT_CHAIN_KEY)) {
      warnings.push(`${AUDIT_CHAIN_KEY.name} is not set, so the log will no longer be signed.`);
    }
    return { steps: [step], warnings };
  },
  async apply(plan, { runtime, callId, principal, caller }) {
    const { data } = onlyStep(plan);
    const log = await runtime.use(auditService);
    await log.append({
      callId,
      eventType: 'system',
      operation: ADOPTION,
      principal,
      door: caller.channel,
      result: 'success',
      details: data,
    });
    return { adopted: data.records, through: data.through };
  },
  async verify(_plan, context) {
    const { unvouched } = await checkChain(context);
    if (!unvouched) return { status: 'verified' };
    return { status: 'mismatch', detail: 'More records arrived meanwhile. Adopt again.' };
  },
  impact: 'data-loss',
  undo: 'The audit log is append-only.',
});
