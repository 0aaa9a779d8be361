import { randomBytes, randomUUID } from 'node:crypto';
import * as z from 'zod';
import { waitingByChannel } from '../../fleet/alerts/channel-status.ts';
import { ALERT_KINDS } from '../../fleet/alerts/kinds.ts';
import { queueAlerts } from '../../fleet/alerts/raise.ts';
import { liveWorkers } from '../../platform/heartbeat.ts';
import type { Writer } from '../../platform/store/store.ts';
import type { Context } from '../../tool/context.ts';
import { pairs, secret, slug } from '../../tool/inputs.ts';
import { onlyStep } from '../../tool/plan.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { counted } from '../../util/counted.ts';
import { hasCode, invalid, UnifiError } from '../../util/errors.ts';
import { duration, withoutBlanks } from '../../util/values.ts';
import { checkAddress, PAGERDUTY_URL } from './channels/address.ts';
import { CHANNEL_TYPES } from './channels/channel-type.ts';
import {
  type AlertChannel,
  channelNamed,
  openAddress,
  readChannels,
  rowOfChannel,
  sealAddress,
} from './channels/stored.ts';
import { composeTest } from './wording.ts';

const common = {
  module: 'admin_tools',
  tier: 'fleet-admin' as const,
  target: 'none' as const,
  tags: ['notification', 'slack', 'teams', 'email', 'pagerduty', 'ntfy', 'webhook', 'on-call'],
};

const name = slug.describe("The channel's name");
const mailbox = z
  .string()
  .trim()
  .regex(/^[^\s@<>,;"]+@[^\s@<>,;"]+$/, 'is not an email address');
const fields = z
  .object({
    url: secret("The service's address", z.string().trim().min(1).max(4096)),
    key: secret(
      "A webhook's signing key, PagerDuty's integration key, ntfy's token or the SMTP password",
      z.string().min(1).max(4096),
    ),
    to: z.array(mailbox).max(50).describe('For email: a recipient'),
    from: mailbox.describe('For email: the sender'),
    labels: pairs('Only alerts about sites with this label'),
    on: z
      .array(z.enum(['all', ...Object.keys(ALERT_KINDS)]))
      .min(1)
      .describe(
        `Only these kinds: ${Object.keys(ALERT_KINDS).join(', ')}. The default is all but door_refused`,
      ),
    repeat_seconds: duration.describe('Repeat an alert that is still open this often'),
  })
  .partial();

const UNTRIED = { next_attempt_at: 0, failures: 0, failing_since: null, last_error: null };

function routingOf({ labels, on, repeat_seconds }: z.output<typeof fields>) {
  return withoutBlanks({
    labels,
    kinds: on && (on.includes('all') ? null : [...new Set(on)]),
    repeat_ms: repeat_seconds && Math.ceil(repeat_seconds * 1000),
  });
}

function describeRouting({ labels, kinds, repeat_ms }: AlertChannel) {
  return { labels, on: kinds ?? ['all'], repeat_seconds: repeat_ms && repeat_ms / 1000 };
}

export const addAlertChannel = defineTool({
  ...common,
  name: 'add_alert_channel',
  description:
    'Add a place for the worker to send alerts to. Its address and key are read once and stored encrypted. A webhook with no key is given one, which is shown once.',
  localOnly: true,
  shownOnce: ['signing_key'],
  input: { name, type: z.enum(CHANNEL_TYPES).describe('The service'), ...fields.shape },
  async plan({ name, type, url, key, to, from, ...routing }, context) {
    const existing = await readChannels((await context.store()).read);
    if (existing.some((channel) => channel.name === name)) throw nameTaken(name);
    const fallback = type === 'pagerduty' ? PAGERDUTY_URL : undefined;
    const address = checkAddress(type, { url: url ?? fallback, key, to, from });
    const routes = { labels: {}, kinds: null, repeat_ms: null, ...routingOf(routing) };
    const summary = `Add the ${type} alert channel ${name}`;
    return { steps: [{ summary, target: { name }, data: { address, routes } }] };
  },
  async apply(plan, context, { name, type }) {
    const { address, routes } = onlyStep(plan).data;
    const needsKey = type === 'webhook' && address.key === undefined;
    const signing_key = needsKey ? randomBytes(32).toString('hex') : undefined;
    const id = randomUUID();
    const channel: AlertChannel = {
      ...{ id, name, type, ...routes, ...UNTRIED, created_at: Date.now(), delivered_at: null },
      sealed: await sealAddress(context.runtime, id, {
        ...address,
        key: signing_key ?? address.key,
      }),
    };
    const store = await context.store();
    await store.write(async (writer) => {
      const { numInsertedOrUpdatedRows } = await writer
        .insertInto('alert_channels')
        .values(rowOfChannel(channel))
        .onConflict((conflict) => conflict.doNothing())
        .executeTakeFirstOrThrow();
      if (numInsertedOrUpdatedRows === 0n) throw nameTaken(name);
      await requeueOpenAlerts(writer);
    });
    const worker_running = (await liveWorkers(store)).length > 0;
    const shown = signing_key === undefined ? {} : { signing_key };
    return { name, type, ...describeRouting(channel), worker_running, ...shown };
  },
  undo: 'Remove it with `unifi alert channel remove`.',
});

export const updateAlertChannel = defineTool({
  ...common,
  name: 'update_alert_channel',
  description:
    "Change an alert channel's address, key or routing. Messages that are waiting go to the new address at once.",
  localOnly: true,
  input: {
    name,
    ...fields.shape,
    clear: z
      .array(z.enum(['labels', 'repeat']))
      .optional()
      .describe('Remove its labels, or its repeat'),
  },
  async plan({ name, url, key, to, from, clear = [], ...routing }, context) {
    const before = await channelNamed((await context.store()).read, name);
    const given = withoutBlanks({ url, key, to, from });
    const routes = {
      ...(clear.includes('labels') && { labels: {} }),
      ...(clear.includes('repeat') && { repeat_ms: null }),
      ...routingOf(routing),
    };
    if (Object.keys({ ...given, ...routes }).length === 0) {
      throw invalid('Nothing was given to change.', 'For example: --on down, or --url-env NAME.');
    }
    const after = { ...before, ...routes };
    const [was, now] = [describeRouting(before), describeRouting(after)];
    const diff = (['labels', 'on', 'repeat_seconds'] as const)
      .filter((field) => JSON.stringify(was[field]) !== JSON.stringify(now[field]))
      .map((field) => ({ field, from: was[field], to: now[field] }));
    const replaced = Object.keys(given);
    if (diff.length + replaced.length === 0) return { steps: [] };

    const address = replaced.length > 0 ? await changedAddress(context, before, given) : undefined;
    const replacing = address ? `, replacing its ${replaced.join(' and ')}` : '';
    const summary = `Update the alert channel ${name}${replacing}`;
    const data = { after, address };
    return { steps: [{ summary, target: { name }, diff, precondition: before.id, data }] };
  },
  async apply(plan, context) {
    const { after, address } = onlyStep(plan).data;
    const { id, name, type, labels, kinds, repeat_ms } = rowOfChannel(after);
    const moved = address && {
      ...UNTRIED,
      sealed: await sealAddress(context.runtime, id, address),
    };
    const store = await context.store();
    await store.write(async (writer) => {
      await writer
        .updateTable('alert_channels')
        .set({ labels, kinds, repeat_ms, ...moved })
        .where('id', '=', id)
        .execute();
      await requeueOpenAlerts(writer);
    });
    return { name, type, ...describeRouting(after) };
  },
  undo: 'Change it back with `unifi alert channel update`.',
});

export const listAlertChannels = defineTool({
  ...common,
  name: 'list_alert_channels',
  description:
    'List where alerts are sent, and whether each channel works. Addresses and keys are never shown.',
  input: {},
  async run(_input, context) {
    const { read } = await context.store();
    const waiting = await waitingByChannel(read);
    const iso = (time: number | null) => (time === null ? null : new Date(time).toISOString());
    return listOf(
      (await readChannels(read)).map((channel) => ({
        name: channel.name,
        type: channel.type,
        ...describeRouting(channel),
        status: channel.failing_since === null ? 'ok' : 'failing',
        waiting: waiting.get(channel.id) ?? 0,
        delivered_at: iso(channel.delivered_at),
        failing_since: iso(channel.failing_since),
        last_error: channel.last_error,
      })),
    );
  },
});

export const removeAlertChannel = defineTool({
  ...common,
  name: 'remove_alert_channel',
  description: 'Remove an alert channel, with its secrets and any messages that wait for it.',
  input: { name },
  async plan({ name }, context) {
    const { read } = await context.store();
    const { id } = await channelNamed(read, name);
    const waiting = (await waitingByChannel(read)).get(id);
    const summary = `Remove the alert channel ${name}`;
    return {
      steps: [{ summary, target: { name }, precondition: id, data: id }],
      warnings: waiting ? [`This drops ${counted(waiting, 'undelivered message')}.`] : [],
    };
  },
  async apply(plan, context, { name }) {
    const store = await context.store();
    await store.write((writer) =>
      writer.deleteFrom('alert_channels').where('id', '=', onlyStep(plan).data).execute(),
    );
    return { removed: name };
  },
  undo: 'Its address is gone. Add it again with `unifi alert channel add`.',
});

export const testAlertChannel = defineTool({
  ...common,
  name: 'test_alert_channel',
  description:
    'Send a test alert through a channel now. It needs no worker, and a PagerDuty incident is resolved at once.',
  input: { name },
  async plan({ name }, context) {
    const channel = await channelNamed((await context.store()).read, name);
    const summary = `Send a test alert through ${name}`;
    return { steps: [{ summary, target: { name }, precondition: channel.id, data: channel }] };
  },
  async apply(plan, { runtime }) {
    const { sendMessage } = await import('./channels/send.ts');
    const channel = onlyStep(plan).data;
    const { name, type } = channel;
    const address = await openAddress(runtime, channel);
    const [test, recovery] = composeTest(name);
    await sendMessage(runtime, type, address, test);
    if (type === 'pagerduty') await sendMessage(runtime, type, address, recovery);
    return { name, type, sent: true, message_id: test.id };
  },
  undo: 'A message cannot be recalled.',
});

/** A lost encryption key must not stop the address from being given again. */
async function changedAddress(
  { runtime }: Context,
  channel: AlertChannel,
  given: Parameters<typeof checkAddress>[1],
) {
  const stored = await openAddress(runtime, channel).catch((error: unknown) => {
    const isWhole = given.url !== undefined && (channel.type !== 'webhook' || given.key);
    if (hasCode(error, 'credential_key') && isWhole) return {};
    throw error;
  });
  return checkAddress(channel.type, { ...stored, ...given });
}

/** A new or widened channel hears of the faults that are open. The router tells no channel twice. */
async function requeueOpenAlerts(writer: Writer): Promise<void> {
  const open = await writer
    .selectFrom('alerts')
    .select(['id', 'kind'])
    .where('resolved_at', 'is', null)
    .execute();
  await queueAlerts(writer, 'raised', open);
}

function nameTaken(name: string): UnifiError {
  return new UnifiError('conflict', `There is already an alert channel named ${name}.`, {
    hint: `Choose another name, or change it with \`unifi alert channel update ${name}\`.`,
  });
}
