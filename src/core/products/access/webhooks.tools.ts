import * as z from 'zod';
import { titleOf } from '../../fleet/model.ts';
import { holds } from '../../tool/diff.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { object, text } from '../../unifi/decode/fields.ts';
import { apiPath } from '../../unifi/envelope.ts';
import { choose } from '../../util/choose.ts';
import { UnifiError } from '../../util/errors.ts';
import { compact } from '../../util/lists.ts';
import { type AccessContext, nameInput, reading, withAccess } from './api.ts';
import { defineChange, removal } from './change.ts';
import { readWebhooks, routeFor, WEBHOOKS_PATH } from './webhooks.ts';

const EVENTS = [
  'access.door.unlock',
  'access.device.dps_status',
  'access.device.emergency_status',
  'access.doorbell.incoming',
  'access.doorbell.completed',
  'access.doorbell.incoming.REN',
  'access.unlock_schedule.activate',
  'access.unlock_schedule.deactivate',
  'access.temporary_unlock.start',
  'access.temporary_unlock.end',
  'access.visitor.status.changed',
] as const;

const webhooksOf = ({ access, controller }: AccessContext) => readWebhooks(access, controller);

const listAccessWebhooks = defineTool({
  ...reading,
  name: 'list_access_webhooks',
  description: 'List where Access sends its door events.',
  tags: ['subscriptions', 'callbacks'],
  input: {},
  async run(_, context) {
    const webhooks = await webhooksOf(await withAccess(context));
    return listOf(webhooks.map(({ endpoint, secret, ...webhook }) => webhook));
  },
});

const createAccessWebhook = defineChange({
  name: 'create_access_webhook',
  // It tells whatever is at the address who goes through which door.
  tier: 'destructive',
  description:
    'Have Access send its door events to your unifi server, where they join the other events.',
  tags: ['subscribe', 'callback', 'doorbell'],
  input: {
    url: z
      .url({ protocol: /^https?$/ })
      .regex(/^[^?#@]*$/, 'expected no query and no login')
      .describe('The address at which the console reaches your HTTP server'),
    events: z.array(z.enum(EVENTS)).min(1).optional().describe('Only these events (default: all)'),
  },
  async change({ url, events = [...EVENTS] }, context) {
    const endpoint = url.replace(/(\/mcp)?\/*$/, '') + routeFor(context.controller);
    const find = async (now: AccessContext) =>
      (await webhooksOf(now)).find((one) => one.endpoint === endpoint);
    const existing = await find(context);
    if (existing && !holds(existing.events, events, 'all')) {
      throw new UnifiError('conflict', `${titleOf(context)} already sends other events there.`, {
        hint: 'Remove that webhook first, with `unifi access webhook delete`.',
      });
    }
    const name = `unifi at ${new URL(url).host}`;
    return {
      summary: `Send door events to ${new URL(url).host}`,
      subject: existing ?? { id: null, name },
      request: { method: 'POST', path: WEBHOOKS_PATH, body: { name, endpoint, events } },
      after: { endpoint, events },
      isDone: existing !== undefined,
      send: async ({ access }, request) => ({ id: text(object(await access.request(request)).id) }),
      readBack: async (later) => (await find(later)) ?? {},
      warnings: compact(
        url.startsWith('http:') && 'Names and doors will cross the network unencrypted.',
      ),
    };
  },
  undo: {
    reverse: () => 'Look for it with `unifi access webhook list`, and delete it.',
    afterApply: (_, { id }) => ({ tool: 'delete_access_webhook', input: { webhook: id } }),
  },
});

const deleteAccessWebhook = defineChange({
  name: 'delete_access_webhook',
  tier: 'destructive',
  description: 'Stop Access from sending door events to one address.',
  tags: ['unsubscribe', 'callback'],
  input: { webhook: nameInput('The webhook: its name or id') },
  async change(input, context) {
    const webhook = choose(await webhooksOf(context), input.webhook, {
      kind: 'webhook',
      where: titleOf(context),
    });
    return {
      ...removal(webhook, webhooksOf),
      summary: `Delete the webhook ${webhook.name}`,
      request: { method: 'DELETE', path: WEBHOOKS_PATH + apiPath`/${webhook.id}` },
      warnings: compact(
        !webhook.ours && 'It belongs to another system, which will get no more events.',
      ),
    };
  },
  undo: 'A new webhook would have another secret. Make one with `unifi access webhook create`.',
});

export const webhookTools = [listAccessWebhooks, createAccessWebhook, deleteAccessWebhook];
