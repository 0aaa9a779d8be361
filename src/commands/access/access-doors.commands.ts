import { toolCommand } from '../../cli/command.ts';
import type { View } from '../../cli/render/view.ts';
import type { JsonObject } from '../../core/util/values.ts';
import { column, optional, reversible, sentence, tally } from '../resource-views.ts';
import { at, list, time } from './views.ts';

export const topics = {
  access: 'Run the doors of UniFi Access, and who may open them',
  'access door': 'See, unlock and hold doors',
  'access door-group': 'See the groups of doors',
  'access device': 'See the hubs and readers',
  'access emergency': 'Lock down or evacuate a building',
  'access log': 'See who opened which door',
  'access webhook': 'Have door events sent to your server',
};

const alarming = (header: string, field: string, value: unknown) =>
  column(header, field, { tone: (row) => (row[field] === value ? 'warn' : undefined) });

const untilCleared = (template: string): View<JsonObject> => ({
  ...sentence(template),
  summary: ({ name }) => `To end it: unifi access emergency clear -c ${String(name)}`,
});

export default {
  'access door list': toolCommand({
    tool: 'list_access_doors',
    examples: [
      ['List them', at('door list')],
      ["See every customer's doors", 'access door list --all-controllers'],
    ],
    view: {
      columns: [
        'name',
        alarming('LOCK', 'lock', 'unlocked'),
        alarming('POSITION', 'position', 'open'),
        column('HUB', 'has_hub'),
      ],
    },
  }),
  'access door get': toolCommand({
    tool: 'get_access_door',
    args: ['door'],
    examples: [['See what holds it', at('door get "Front door"')]],
  }),
  'access door unlock': toolCommand({
    tool: 'unlock_access_door',
    args: ['door'],
    examples: [['Let someone in', at('door unlock "Front door"')]],
    view: sentence('Told {name} to unlock for a moment.'),
  }),
  'access door set-rule': toolCommand({
    tool: 'set_access_lock_rule',
    args: ['door', 'rule'],
    examples: [
      [
        'Leave it unlocked for a delivery',
        at('door set-rule "Staff entrance" timed_unlock --duration 30m'),
      ],
      ['Return it to its schedule', at('door set-rule "Staff entrance" reset')],
    ],
    view: sentence('Applied {rule} to {name}.'),
  }),
  'access door-group list': toolCommand({
    tool: 'list_access_door_groups',
    examples: [['List them', at('door-group list')]],
    view: { columns: ['name', list('DOORS', 'doors')] },
  }),
  'access device list': toolCommand({
    tool: 'list_access_devices',
    examples: [['List them', at('device list')]],
    view: {
      columns: ['name', 'model', alarming('ONLINE', 'online', false), list('DOORS', 'doors')],
    },
  }),
  'access emergency status': toolCommand({
    tool: 'get_access_emergency',
    examples: [
      ['Check one building', at('emergency status')],
      ['Check them all', 'access emergency status --all-controllers'],
    ],
    view: {
      columns: [alarming('LOCKDOWN', 'lockdown', true), alarming('EVACUATION', 'evacuation', true)],
    },
  }),
  'access emergency lockdown': toolCommand({
    tool: 'start_access_lockdown',
    examples: [['Hold every door shut', at('emergency lockdown')]],
    view: untilCleared('Started a lockdown at {name}.'),
  }),
  'access emergency evacuate': toolCommand({
    tool: 'start_access_evacuation',
    examples: [['Hold every door unlocked', at('emergency evacuate')]],
    view: untilCleared('Started an evacuation at {name}.'),
  }),
  'access emergency clear': toolCommand({
    tool: 'clear_access_emergency',
    examples: [['Return to normal', at('emergency clear')]],
    view: sentence('Cleared the emergency at {name}.'),
  }),
  'access log search': toolCommand({
    tool: 'search_access_log',
    examples: [
      ['See the last day at one door', at('log search --door "Store room"')],
      [
        'Find refusals across the fleet',
        'access log search --result denied --since 7d --all-controllers',
      ],
      ['Follow one person', at('log search --person tom@harbour-dental.example')],
    ],
    view: {
      empty: 'No entry matches.',
      columns: [
        time('TIME', 'time'),
        'person',
        'door',
        alarming('RESULT', 'result', 'denied'),
        optional('METHOD', 'method'),
      ],
    },
  }),
  'access webhook list': toolCommand({
    tool: 'list_access_webhooks',
    examples: [['List them', at('webhook list')]],
    view: { columns: ['name', 'host', 'ours', tally('EVENTS', 'events')] },
  }),
  'access webhook create': toolCommand({
    tool: 'create_access_webhook',
    args: ['url'],
    examples: [
      ['Send every door event to your server', at('webhook create https://unifi.msp.example')],
    ],
    view: reversible('Added the webhook "{name}". Its events appear in `unifi event list`.'),
  }),
  'access webhook delete': toolCommand({
    tool: 'delete_access_webhook',
    args: ['webhook'],
    examples: [['Stop one', at('webhook delete "Time clock"')]],
    view: sentence('Deleted the webhook {name}.'),
  }),
};
