import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import * as z from 'zod';
import { CHECKPOINT } from '../../audit/checkpoint.ts';
import { auditService } from '../../audit/log.ts';
import { checkStore } from '../../audit/stored.ts';
import { AUDIT_CHAIN_KEY } from '../../platform/settings/audit.ts';
import type { Context } from '../../tool/context.ts';
import { onlyStep } from '../../tool/plan.ts';
import { defineTool } from '../../tool/tool.ts';
import { counted } from '../../util/counted.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { pastMoment } from '../../util/values.ts';
import { prune, recordsBefore, requireForwarded, requireNewFile, writeArchive } from './archive.ts';
import { hashAt } from './export.ts';

async function firstProblem({ store, settings, signal }: Context) {
  const check = await checkStore(
    (await store()).read,
    { key: settings.get(AUDIT_CHAIN_KEY) },
    signal,
  );
  return check.verdict().problems[0];
}

export const archiveAuditLog = defineTool({
  name: 'archive_audit_log',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description:
    'Move old audit records from the store to a file. They are removed only once the file has been verified and every collector has them. A checkpoint keeps the log verifiable.',
  tags: ['audit', 'prune', 'retention', 'trim', 'rotate', 'disk space'],
  target: 'none',
  localOnly: true,
  input: {
    before: pastMoment.describe('Records older than this: 365d or a date'),
    path: z.string().min(1).describe('The new file to write'),
  },
  check({ path }) {
    if (path !== '-') return;
    throw invalid(
      'An archive cannot go to stdout, since it must be read back.',
      'Name a new file.',
    );
  },
  async plan(input, context) {
    const { read } = await context.store();
    const problem = await firstProblem(context);
    if (problem) {
      throw new UnifiError('conflict', `The audit log does not verify. ${problem.message}`, {
        hint: 'Nothing was archived, since that would hide it. See `unifi audit verify`.',
      });
    }
    const { first, last } = await recordsBefore(read, input.before);
    if (last < first) return { steps: [], unchanged: { detail: 'No audit record is that old.' } };
    const path = resolve(input.path);
    await requireNewFile(path);
    await requireForwarded(read, last);

    const data = { first_seq: first, last_seq: last, last_hash: await hashAt(read, last), path };
    const step = {
      summary: `Move ${counted(last - first + 1, 'audit record')} (${first} to ${last}) to ${path}`,
      target: { name: 'audit' },
      objects: ['audit'],
      precondition: data.last_hash,
      data,
    };
    const unsigned = `${AUDIT_CHAIN_KEY.name} is not set, so the checkpoint is unsigned, and only the file will show that this was no deletion.`;
    return { steps: [step], warnings: context.settings.isSet(AUDIT_CHAIN_KEY) ? [] : [unsigned] };
  },
  async apply(plan, context) {
    const { runtime, settings, signal, callId, principal, caller } = context;
    const archive = onlyStep(plan).data;
    const store = await context.store();
    await writeArchive(store.read, archive, settings.get(AUDIT_CHAIN_KEY), signal);
    const log = await runtime.use(auditService);
    await log.append({
      // An id of its own, or an archive that is killed while pruning would look finished.
      callId: randomUUID(),
      parentId: callId,
      eventType: 'system',
      operation: CHECKPOINT,
      principal,
      door: caller.channel,
      result: 'success',
      details: archive,
    });
    await prune(store, archive, signal);
    return { archived: archive.last_seq - archive.first_seq + 1, ...archive };
  },
  async verify(_plan, context) {
    const problem = await firstProblem(context);
    return problem ? { status: 'mismatch', detail: problem.message } : { status: 'verified' };
  },
  impact: 'data-loss',
  undo: 'The records are in the archive, and cannot be put back in the store.',
});
