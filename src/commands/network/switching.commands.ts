import { toolCommand } from '../../cli/command.ts';
import { namesInTables } from '../names-in-tables.ts';
import { tally } from '../resource-views.ts';

export const topics = {
  switching: 'See switch stacks and link aggregation',
  'switching stack': 'See switch stacks',
  'switching lag': 'See link aggregation groups',
  'switching mc-lag': 'See multi-chassis link aggregation domains',
};

export default {
  'switching stack list': toolCommand({
    tool: 'list_switch_stacks',
    examples: [['List the stacks', 'switching stack list --site "Harbour Dental"']],
    view: {
      empty: 'No switch stacks.',
      columns: ['name', tally('SWITCHES', 'members', 'units'), tally('LAGS', 'lags')],
    },
  }),
  'switching stack get': toolCommand({
    tool: 'get_switch_stack',
    prepare: namesInTables,
    args: ['stack_id'],
    examples: [['See its members', 'switching stack get "Main stack" --site "Harbour Dental"']],
  }),
  'switching mc-lag list': toolCommand({
    tool: 'list_mc_lag_domains',
    examples: [['List the domains', 'switching mc-lag list --site "Harbour Dental"']],
    view: {
      empty: 'No MC-LAG domains.',
      columns: ['name', tally('PEERS', 'peers'), tally('LAGS', 'lags')],
    },
  }),
  'switching mc-lag get': toolCommand({
    tool: 'get_mc_lag_domain',
    prepare: namesInTables,
    args: ['domain_id'],
    examples: [['See its peers', 'switching mc-lag get "Core pair" --site "Harbour Dental"']],
  }),
  'switching lag list': toolCommand({
    tool: 'list_lags',
    examples: [['List the groups', 'switching lag list --site "Harbour Dental"']],
    view: {
      empty: 'No link aggregation groups.',
      columns: ['id', 'type', tally('SWITCHES', 'members')],
    },
  }),
  'switching lag get': toolCommand({
    tool: 'get_lag',
    prepare: namesInTables,
    args: ['lag_id'],
    examples: [
      [
        'See its ports',
        'switching lag get 0b5e7a52-3c1d-4e8f-a6b4-9d2c7f1e5a30 --site "Harbour Dental"',
      ],
    ],
  }),
};
