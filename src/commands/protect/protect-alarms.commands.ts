import { toolCommand } from '../../cli/command.ts';
import { reversible, sentence } from '../resource-views.ts';
import { at } from './views.ts';

const switched = sentence('Told {name} to switch {output} {state}.');

export const topics = { 'protect alarm': 'Arm, disarm and trigger the alarm' };

export default {
  'protect alarm status': toolCommand({
    tool: 'get_protect_alarm',
    examples: [
      ['See whether it is armed', at('alarm status')],
      ['Check every console', 'protect alarm status --all-controllers'],
    ],
    view: {
      columns: ['name', 'status', { header: 'PROFILE', value: (row) => row.arm_profile_name }],
    },
  }),
  'protect alarm arm': toolCommand({
    tool: 'arm_protect_alarm',
    examples: [['Arm it', at('alarm arm')]],
    view: reversible('Armed {name}.'),
  }),
  'protect alarm disarm': toolCommand({
    tool: 'disarm_protect_alarm',
    examples: [['Disarm it', at('alarm disarm')]],
    view: reversible('Disarmed {name}.'),
  }),
  'protect alarm trigger': toolCommand({
    tool: 'trigger_protect_alarm',
    args: ['trigger_id'],
    examples: [['Set off the alarms with this id', at('alarm trigger freezer-open')]],
    view: sentence('Sent the trigger {name}.'),
  }),
  'protect arm-profile use': toolCommand({
    tool: 'use_protect_arm_profile',
    args: ['arm_profile_id'],
    examples: [['Arm with this one from now on', at('arm-profile use Weekend')]],
    view: reversible('{name} now uses arm profile {arm_profile_name}.'),
  }),
  'protect siren play': toolCommand({
    tool: 'play_protect_siren',
    args: ['siren_id'],
    examples: [['Sound it for ten seconds', at('siren play "Hall siren" --duration 10s')]],
    view: sentence('Sounding {name} for {duration_seconds} s.'),
  }),
  'protect siren stop': toolCommand({
    tool: 'stop_protect_siren',
    args: ['siren_id'],
    examples: [['Silence it', at('siren stop "Hall siren"')]],
    view: sentence('Silenced {name}.'),
  }),
  'protect siren test': toolCommand({
    tool: 'test_protect_siren',
    args: ['siren_id'],
    examples: [['Try it quietly', at('siren test "Hall siren" --volume 10')]],
    view: sentence('Told {name} to play its test sound.'),
  }),
  'protect speaker test': toolCommand({
    tool: 'test_protect_speaker',
    args: ['speaker_id'],
    examples: [['Try it', at('speaker test "Yard speaker"')]],
    view: sentence('Told {name} to play its test sound.'),
  }),
  'protect relay switch': toolCommand({
    tool: 'switch_protect_relay',
    args: ['relay_id', 'output_id', 'state'],
    examples: [
      ['Pulse it to open a gate', at('relay switch "Gate relay" Barrier on --duration 2s')],
      ['Leave it on', at('relay switch "Gate relay" Sign on')],
    ],
    view: switched,
  }),
  'protect alarm-hub switch': toolCommand({
    tool: 'switch_protect_alarm_hub',
    args: ['alarm_hub_id', 'output_id', 'state'],
    examples: [['Flash a strobe', at('alarm-hub switch "Main hub" Strobe on --duration 30s')]],
    view: switched,
  }),
};
