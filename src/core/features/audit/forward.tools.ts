import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { storedRange } from '../../audit/stored.ts';
import { isLoopback, parseFingerprint, parseRoots } from '../../platform/http/address.ts';
import { sleep } from '../../platform/http/waiting.ts';
import type { Settings } from '../../platform/settings/settings.ts';
import type { Reader } from '../../platform/store/store.ts';
import { vaultService } from '../../platform/store/vault.ts';
import type { Context } from '../../tool/context.ts';
import { secret, slug } from '../../tool/inputs.ts';
import { onlyStep } from '../../tool/plan.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { counted } from '../../util/counted.ts';
import { EXIT, invalid, UnifiError } from '../../util/errors.ts';
import {
  allCollectors,
  COLLECTOR_TYPES,
  type CollectorConfig,
  isEncrypted,
  parseCollectorUrl,
  purposeOf,
} from './forward/collector.ts';
import { forwardTo } from './forward/deliver.ts';
import { collectorStatuses } from './forward/status.ts';

const common = { module: 'admin_tools', tier: 'fleet-admin', target: 'none' } as const;
const tags = ['audit', 'siem', 'syslog', 'splunk', 'collector', 'forward'];
const LEASE_POLL_MS = 200;

export const addAuditCollector = defineTool({
  ...common,
  name: 'add_audit_collector',
  description:
    'Forward the audit log to syslog, Splunk or another HTTP collector. The worker sends every record in the store, in order and at least once.',
  tags,
  localOnly: true,
  input: {
    name: slug.describe('A name for the collector'),
    // Its path may be a secret, so the audit log has only the host that the plan shows.
    url: z.string().trim().meta({
      description:
        'tls://HOST:PORT or tcp://HOST:PORT for syslog, an https:// URL, or env:NAME for a variable that holds one',
      format: 'password',
    }),
    type: z.enum(COLLECTOR_TYPES).optional().describe('By default, this follows from the URL'),
    token: secret(
      "Splunk's HEC token, or another collector's bearer token",
      z
        .string()
        .trim()
        .regex(/^[!-~]+$/, 'expected the token alone, with no spaces'),
    ).optional(),
    ca: z
      .string()
      .meta({ description: 'PEM roots that sign its certificate', format: 'file' })
      .optional(),
    fingerprint: z.string().optional().describe('The SHA-256 of its certificate, to pin'),
  },
  async plan({ name, token = null, ca, fingerprint, ...given }, { store, settings }) {
    const { type, url } = parseCollectorUrl(expandVariable(given.url, settings), given.type);
    if (type === 'syslog' && token) throw invalid('Syslog takes no token.', 'Leave it out.');
    if (type === 'splunk' && !token) {
      throw invalid('Splunk needs a HEC token.', 'Give it with --token-env or --token-file.');
    }
    if ((ca ?? fingerprint) !== undefined && !isEncrypted(url)) {
      throw invalid('That address has no certificate to check.', 'Use tls:// or https://.');
    }
    const config: CollectorConfig = {
      type,
      url: url.href,
      token,
      ca: ca === undefined ? null : parseRoots(ca),
      fingerprint: fingerprint === undefined ? null : parseFingerprint(fingerprint),
    };
    await requireUnusedName((await store()).read, name);

    const address = `${url.protocol}//${url.host}`;
    const step = {
      summary: `Forward the audit log to ${name} (${type}, at ${url.host})`,
      target: { name },
      data: { address, config },
    };
    const exposed = !isEncrypted(url) && !isLoopback(url.hostname);
    const warning = 'Anyone on the path can read and alter plain TCP. Use tls:// where you can.';
    return { steps: [step], warnings: exposed ? [warning] : [] };
  },
  async apply(plan, { runtime, store }, { name }) {
    const { address, config } = onlyStep(plan).data;
    const { type } = config;
    const id = randomUUID();
    const sealed = (await runtime.use(vaultService)).seal(config, purposeOf(id));
    return (await store()).write(async (writer) => {
      await requireUnusedName(writer, name);
      const { first, last } = await storedRange(writer);
      await writer
        .insertInto('audit_collectors')
        .values({
          id,
          name,
          type,
          address,
          sealed,
          forwarded_seq: first - 1,
          created_at: Date.now(),
        })
        .execute();
      return { name, type, address, waiting: last - first + 1 };
    });
  },
  undo: { reverse: (_, __, { name }) => ({ tool: 'remove_audit_collector', input: { name } }) },
});

function expandVariable(given: string, settings: Settings): string {
  const variable = /^env:(.+)$/.exec(given)?.[1];
  const value = variable ? settings.variable(variable) : given;
  if (value === undefined) throw invalid(`${variable} is not set.`, 'Export it, with the URL.');
  return value.trim();
}

async function requireUnusedName(read: Reader, name: string): Promise<void> {
  if (!(await allCollectors(read)).some((collector) => collector.name === name)) return;
  throw new UnifiError('conflict', `A collector named ${name} already exists.`, {
    hint: 'Choose another name, or remove that one with `unifi audit forward remove`.',
  });
}

export const listAuditCollectors = defineTool({
  ...common,
  name: 'list_audit_collectors',
  description:
    'List where the audit log is forwarded, with how many records are waiting and any failure.',
  tags,
  input: {},
  run: async (_input, { store }) => listOf(await collectorStatuses((await store()).read)),
});

export const removeAuditCollector = defineTool({
  ...common,
  name: 'remove_audit_collector',
  description: 'Stop forwarding the audit log to a collector, and forget its token.',
  tags,
  // A remote caller must not be able to silence the record of what it does next.
  localOnly: true,
  input: { name: z.string().trim().min(1).describe("The collector's name") },
  async plan({ name }, { store }) {
    const collectors = await collectorStatuses((await store()).read);
    const found = collectors.find((collector) => collector.name === name.toLowerCase());
    if (!found) {
      throw new UnifiError('not_found', `No collector is named ${name}.`, {
        hint: '`unifi audit forward list` shows them.',
      });
    }
    const step = {
      summary: `Stop forwarding the audit log to ${found.name} (${found.address})`,
      target: { name: found.name },
      data: found.name,
    };
    const unsent = `It has not received ${counted(found.waiting, 'record')}.`;
    return { steps: [step], warnings: found.state === 'ok' ? [] : [unsent] };
  },
  async apply(plan, { store }) {
    const name = onlyStep(plan).data;
    await (
      await store()
    ).write((writer) => writer.deleteFrom('audit_collectors').where('name', '=', name).execute());
    return { removed: name };
  },
  undo: 'Add it again with `unifi audit forward add`.',
});

// Not a write: its own records would leave every collector behind again.
export const forwardAuditLog = defineTool({
  ...common,
  name: 'forward_audit_log',
  description:
    'Send every collector the audit records that it lacks, once. Use it where no worker runs, or to try a failing collector now.',
  tags,
  localOnly: true,
  input: {},
  async run(_input, context) {
    const { read } = await context.store();
    const { last } = await storedRange(read);
    const rounds = (await allCollectors(read)).map(async ({ id, name }) => ({
      name,
      ...(await forwardWhenFree(context, id, last)),
    }));
    return listOf(await Promise.all(rounds));
  },
  exitCode({ data }) {
    const failed = data.filter(({ error }) => error !== null).length;
    if (failed === 0) return undefined;
    return failed === data.length ? EXIT.failed : EXIT.partial;
  },
});

/** Waits while a worker, or a process that was killed, holds the collector's lease. */
async function forwardWhenFree({ runtime, signal }: Context, id: string, lastSeq: number) {
  let sent = 0;
  for (;;) {
    const round = await forwardTo(runtime, id, lastSeq, signal);
    sent += round.sent;
    if (!round.busy) return { sent, error: round.error };
    await sleep(LEASE_POLL_MS, signal);
  }
}
