import { toolCommand } from '../../cli/command.ts';
import { safe } from '../../cli/render/safe.ts';
import type { importCarrierSubscribers } from '../../core/products/cloud/carrier/import.tools.ts';
import type { listCarrierSubscribers } from '../../core/products/cloud/carrier/reads.tools.ts';
import { text } from '../../core/unifi/decode/fields.ts';
import type { JsonObject } from '../../core/util/values.ts';
import { amount, column, optional, state } from './columns.ts';

export const topics = {
  carrier: "Work with an ISP's subscribers and service plans",
  'carrier plan': 'Service plans',
  'carrier subscriber': 'Subscribers',
};

/** `done` goes before the subscriber, in the sentence that says what happened. */
const saying = (done: string) => ({
  text: ({ subscriberNumber, name, state }: JsonObject) => {
    const who = [text(subscriberNumber), text(name) && `(${String(name)})`].filter(Boolean);
    return safe(`${done} subscriber ${who.join(' ')}. State: ${text(state) ?? 'unknown'}.`);
  },
});

export default {
  'carrier plan list': toolCommand({
    tool: 'list_carrier_service_plans',
    examples: [['List the service plans', 'carrier plan list']],
    view: {
      empty: 'No service plans.',
      columns: [
        'name',
        state('STATUS', 'status'),
        amount('DOWN', 'downloadMbps', ' Mbps'),
        amount('UP', 'uploadMbps', ' Mbps'),
      ],
    },
  }),
  'carrier plan get': toolCommand({
    tool: 'get_carrier_service_plan',
    args: ['plan_id'],
    examples: [['Show one plan', 'carrier plan get "Fibre 500"']],
  }),
  'carrier subscriber list': toolCommand<typeof listCarrierSubscribers>({
    tool: 'list_carrier_subscribers',
    examples: [
      ['List every subscriber', 'carrier subscriber list'],
      ['List those who are suspended', 'carrier subscriber list --suspended'],
    ],
    view: {
      empty: 'No subscribers.',
      columns: [
        column('NUMBER', 'subscriberNumber'),
        'name',
        state('STATE', 'state'),
        { header: 'PLAN', value: (row) => row.plan_name ?? row.planId },
        optional('EMAIL', 'email'),
      ],
      summary: ({ has_more }) => (has_more ? 'There are more; raise or drop --limit.' : undefined),
    },
  }),
  'carrier subscriber get': toolCommand({
    tool: 'get_carrier_subscriber',
    args: ['subscriber_id'],
    examples: [['Show one subscriber', 'carrier subscriber get 00101']],
  }),
  'carrier subscriber create': toolCommand({
    tool: 'create_carrier_subscriber',
    args: ['subscriber_number'],
    examples: [
      [
        'Add a subscriber',
        'carrier subscriber create 00200 --name "Mill House" --plan-id "Fibre 500"',
      ],
    ],
    view: saying('Created'),
  }),
  'carrier subscriber update': toolCommand({
    tool: 'update_carrier_subscriber',
    args: ['subscriber_id'],
    examples: [
      ['Change an email address', 'carrier subscriber update 00101 --email office@juniper.example'],
      ['Remove the notes', 'carrier subscriber update 00101 --clear notes'],
    ],
    view: saying('Updated'),
  }),
  'carrier subscriber attach-host': toolCommand({
    tool: 'attach_carrier_subscriber_host',
    args: ['subscriber_id'],
    examples: [
      ['Attach a gateway', 'carrier subscriber attach-host 00103 --host "Larkfield Vets"'],
    ],
    view: saying('Attached the host to'),
  }),
  'carrier subscriber detach-host': toolCommand({
    tool: 'detach_carrier_subscriber_host',
    args: ['subscriber_id'],
    examples: [['Free a gateway', 'carrier subscriber detach-host 00101']],
    view: saying('Detached the host of'),
  }),
  'carrier subscriber assign-plan': toolCommand({
    tool: 'assign_carrier_subscriber_plan',
    args: ['subscriber_id'],
    examples: [
      ['Upgrade a subscriber', 'carrier subscriber assign-plan 00102 --plan-id "Fibre 1000"'],
    ],
    view: saying('Changed the plan of'),
  }),
  'carrier subscriber suspend': toolCommand({
    tool: 'suspend_carrier_subscriber',
    args: ['subscriber_id'],
    examples: [
      ['Suspend a subscriber', 'carrier subscriber suspend 00102 --reason "Invoice overdue"'],
    ],
    view: saying('Suspended'),
  }),
  'carrier subscriber resume': toolCommand({
    tool: 'resume_carrier_subscriber',
    args: ['subscriber_id'],
    examples: [['Restore their service', 'carrier subscriber resume 00105']],
    view: saying('Resumed'),
  }),
  'carrier subscriber import': toolCommand<typeof importCarrierSubscribers>({
    tool: 'import_carrier_subscribers',
    file: 'argument',
    examples: [
      ['Preview and apply a spreadsheet', 'carrier subscriber import subscribers.csv'],
      ['Apply it from a script', 'carrier subscriber import subscribers.csv --confirm'],
    ],
    view: {
      text: ({ created, updated, unchanged }) =>
        `${created} created, ${updated} updated, ${unchanged} left alone.`,
    },
  }),
};
