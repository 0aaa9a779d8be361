// Changes to a subscriber who exists. Each tool says which requests it needs; the rest is shared.
import * as z from 'zod';
import type { AccountContext } from '../../../tool/context.ts';
import type { Plan, Step } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { text } from '../../../unifi/decode/fields.ts';
import { invalid } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { getRecord, ifReadable, isUuid, verdictOn } from '../account.ts';
import { edits, isMade, namedDiff, send, type SubscriberChange } from './changes.ts';
import { Directory, subscriberPath, titleOf } from './directory.ts';
import {
  carrierTool,
  type Details,
  detailsInput,
  hostInput,
  planInput,
  subscriberInput,
  upToBytes,
} from './fields.ts';

type Planned = SubscriberChange & { id: string };

interface Intent {
  /** In the imperative, before the subscriber. */
  action: string;
  details?: Details;
  /** `fields` are the details, with plans and hosts as ids. */
  changes: (fields: JsonObject) => SubscriberChange[];
}

async function planChanges(
  context: AccountContext,
  query: string,
  { action, details = {}, changes }: Intent,
): Promise<Plan<Planned>> {
  const directory = new Directory(context);
  const warnings: string[] = [];
  const reading = directory.subscriber(query);
  // Without the listing, a number or a name leads to no request that could be shown.
  const before = await (isUuid(query) ? ifReadable(reading, warnings) : reading);
  const id = text(before?.id) ?? query;
  const wanted = changes(await directory.fieldsOf(details, before));
  const who = before ? await describe(directory, before) : id;

  const steps: Step<Planned>[] = [];
  for (const change of wanted.filter((one) => !before || !isMade(before, one))) {
    const { method, endpoint, body, outcome } = change;
    steps.push({
      summary: `${action} subscriber ${who}`,
      target: { name: text(before?.subscriberNumber) ?? id },
      diff: await namedDiff(directory, before ?? {}, outcome),
      request: { method, path: subscriberPath(id) + endpoint, body },
      before,
      data: { ...change, id },
    });
  }
  const bodies = wanted.flatMap(({ body }) => (body ? Object.entries(body) : []));
  const payload = bodies.length > 0 ? Object.fromEntries(bodies) : undefined;
  return { steps, warnings, preview: { subscriber_id: id, payload }, unchanged: { ...before } };
}

async function describe(directory: Directory, subscriber: JsonObject): Promise<string> {
  const part = async (field: 'planId' | 'hostId', word: string) => {
    const name = (await directory.nameOf(field, subscriber[field])) ?? text(subscriber[field]);
    return name ? `${word} ${name}` : `no ${word}`;
  };
  return [titleOf(subscriber), await part('planId', 'plan'), await part('hostId', 'host')].join(
    ', ',
  );
}

const write = {
  ...carrierTool,
  tier: 'write' as const,
  undo: "A subscriber's former values are not kept. Set them again.",
  async apply({ steps }: Plan<Planned>, context: AccountContext) {
    let subscriber: JsonObject = {};
    for (const { data } of steps) subscriber = await send(context, data.id, data);
    return subscriber;
  },
  async verify({ steps }: Plan<Planned>, context: AccountContext) {
    const wanted = Object.fromEntries(steps.flatMap(({ data }) => Object.entries(data.outcome)));
    return verdictOn(await getRecord(context, subscriberPath(steps[0]?.data.id ?? '')), wanted);
  },
};

const subscriber = { subscriber_id: subscriberInput };

const CLEARABLE = {
  name: 'name',
  email: 'email',
  notes: 'notes',
  service_address: 'serviceAddress',
  plan_id: 'planId',
};

export const updateCarrierSubscriber = defineTool({
  ...write,
  name: 'update_carrier_subscriber',
  description: "Change a subscriber's details, plan or gateway. What is left out stays as it is.",
  input: {
    ...subscriber,
    ...detailsInput,
    clear: z
      .array(z.enum(['name', 'email', 'notes', 'service_address', 'plan_id']))
      .optional()
      .describe('Fields to empty: name, email, notes, service_address or plan_id'),
  },
  check({ clear = [], ...input }) {
    const both = clear.find((field) => input[field] !== undefined);
    if (both) throw invalid(`${both} is both given and cleared.`, 'Do one or the other.');
    if (clear.length === 0 && !Object.keys(detailsInput).some((field) => field in input)) {
      throw invalid('There is nothing to change.', 'Give a field to set, or one to clear.');
    }
  },
  plan({ subscriber_id, clear = [], ...details }, context) {
    const cleared = Object.fromEntries(clear.map((field) => [CLEARABLE[field], null]));
    const changes = (fields: JsonObject) => edits({ ...fields, ...cleared });
    return planChanges(context, subscriber_id, { action: 'Update', details, changes });
  },
});

export const attachCarrierSubscriberHost = defineTool({
  ...write,
  name: 'attach_carrier_subscriber_host',
  description: 'Attach a gateway to a subscriber. It takes the place of any that they have now.',
  input: { ...subscriber, host_id: hostInput },
  plan: ({ subscriber_id, ...details }, context) =>
    planChanges(context, subscriber_id, { action: 'Attach a host to', details, changes: edits }),
});

export const detachCarrierSubscriberHost = defineTool({
  ...write,
  name: 'detach_carrier_subscriber_host',
  description: "Detach a subscriber's gateway, which frees it for another.",
  input: subscriber,
  plan: ({ subscriber_id }, context) =>
    planChanges(context, subscriber_id, {
      action: 'Detach the host of',
      changes: () => [{ method: 'DELETE', endpoint: '/host', outcome: { hostId: null } }],
    }),
});

export const assignCarrierSubscriberPlan = defineTool({
  ...write,
  name: 'assign_carrier_subscriber_plan',
  description: 'Move a subscriber to another service plan, which must be active.',
  input: { ...subscriber, plan_id: planInput },
  plan: ({ subscriber_id, ...details }, context) =>
    planChanges(context, subscriber_id, {
      action: 'Change the plan of',
      details,
      changes: (body) => [{ method: 'PUT', endpoint: '/plan', body, outcome: body }],
    }),
});

const suspension = (suspended: boolean, body?: JsonObject): SubscriberChange[] => [
  {
    method: 'POST',
    endpoint: suspended ? '/suspend' : '/resume',
    body,
    outcome: { suspended },
    idempotent: true,
  },
];

export const suspendCarrierSubscriber = defineTool({
  ...write,
  name: 'suspend_carrier_subscriber',
  tier: 'destructive',
  description: "Suspend a subscriber's service, until it is resumed.",
  tags: [...carrierTool.tags, 'cut off', 'disconnect', 'unpaid', 'overdue'],
  input: { ...subscriber, reason: upToBytes(1024).optional().describe('Why, for the record') },
  plan: ({ subscriber_id, reason }, context) =>
    planChanges(context, subscriber_id, {
      action: 'Suspend',
      changes: () => suspension(true, reason === undefined ? undefined : { reason }),
    }),
});

export const resumeCarrierSubscriber = defineTool({
  ...write,
  name: 'resume_carrier_subscriber',
  description: "Resume a suspended subscriber's service.",
  tags: [...carrierTool.tags, 'reconnect', 'restore', 'unsuspend', 'paid'],
  input: subscriber,
  plan: ({ subscriber_id }, context) =>
    planChanges(context, subscriber_id, { action: 'Resume', changes: () => suspension(false) }),
});
