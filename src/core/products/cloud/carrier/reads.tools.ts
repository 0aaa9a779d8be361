import * as z from 'zod';
import { window } from '../../../tool/inputs.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { apiPath } from '../../../unifi/envelope.ts';
import type { JsonObject } from '../../../util/values.ts';
import { getRecord } from '../account.ts';
import { Directory, PLANS } from './directory.ts';
import { carrierTool, planInput, subscriberInput } from './fields.ts';

const read = { ...carrierTool, tier: 'read' as const };

export const listCarrierServicePlans = defineTool({
  ...read,
  name: 'list_carrier_service_plans',
  description: "List an ISP's service plans, with their speeds. Carrier needs an ISP-type API key.",
  input: {},
  run: async (_, context) => listOf(await new Directory(context).plans()),
});

export const getCarrierServicePlan = defineTool({
  ...read,
  name: 'get_carrier_service_plan',
  description: 'Get one service plan.',
  input: { plan_id: planInput },
  async run({ plan_id }, context) {
    const id = await new Directory(context).planId(plan_id);
    return getRecord(context, PLANS + apiPath`/${id}`);
  },
});

const SORTS = ['createdAt', 'name', 'subscriberNumber'].flatMap((field) => [field, `-${field}`]);

export const listCarrierSubscribers = defineTool({
  ...read,
  name: 'list_carrier_subscribers',
  description: "List an ISP's subscribers. Each row is the vendor's, with plan_name added.",
  input: {
    ...window,
    plan_id: planInput.optional().describe('Only those on this service plan: name or id'),
    suspended: z.boolean().optional().describe('Only those who are suspended, or are not'),
    sort: z.enum(SORTS).optional().describe('The order (default: newest first)'),
  },
  fields: ['id', 'subscriberNumber', 'name', 'state', 'plan_name', 'email'],
  async run({ offset = 0, limit, plan_id, suspended, sort }, context) {
    const directory = new Directory(context);
    const planId = plan_id && (await directory.planId(plan_id));
    const end = offset + (limit ?? Infinity);
    // One more than was asked for tells whether there are more.
    const rows = await directory.subscribers({ planId, suspended, sort }, end + 1);
    const data: JsonObject[] = [];
    for (const row of rows.slice(offset, end)) {
      data.push({ ...row, plan_name: await directory.nameOf('planId', row.planId) });
    }
    return { offset, limit: limit ?? null, has_more: rows.length > end, ...listOf(data) };
  },
});

export const getCarrierSubscriber = defineTool({
  ...read,
  name: 'get_carrier_subscriber',
  description: 'Get one subscriber, with the names of their plan and gateway.',
  input: { subscriber_id: subscriberInput },
  async run({ subscriber_id }, context) {
    const directory = new Directory(context);
    const subscriber = await directory.subscriber(subscriber_id);
    return {
      ...subscriber,
      plan_name: await directory.nameOf('planId', subscriber.planId),
      host_name: await directory.nameOf('hostId', subscriber.hostId),
    };
  },
});
