import { toolCommand } from '../../cli/command.ts';
import { safe } from '../../cli/render/safe.ts';
import { reversible, sentence } from '../resource-views.ts';

export default {
  'device upgrade': toolCommand({
    tool: 'upgrade_device',
    args: ['device_id'],
    examples: [
      ['Upgrade, and follow it back', 'device upgrade "Lobby AP" -c alder-law --wait'],
      [
        'Only to a version you have tried',
        'device upgrade "Core switch" -c alder-law --to-version 7.2.123',
      ],
    ],
    view: sentence('Told {name} to upgrade from {from} to {to}.'),
  }),
  'device locate': toolCommand({
    tool: 'locate_device',
    args: ['device_id'],
    examples: [
      ['Flash its light', 'device locate "Lobby AP" --site "Harbour Dental"'],
      ['Stop', 'device locate "Lobby AP" --site "Harbour Dental" --off'],
    ],
    view: {
      text: ({ name, locating }) =>
        safe(
          `Told ${String(name)} to ${locating ? 'flash. Stop it with --off.' : 'stop flashing.'}`,
        ),
    },
  }),
  'device move': toolCommand({
    tool: 'move_device',
    args: ['device_id'],
    examples: [
      [
        'Move one to another site',
        'device move "Office AP" --to "Wren Books" --site "Millbrook School"',
      ],
    ],
    view: reversible('Moved {name} from {from} to {to}.'),
  }),
  'device replace': toolCommand({
    tool: 'replace_device',
    args: ['device_id', 'replacement'],
    examples: [
      [
        'Swap in one that is waiting to be adopted',
        'device replace "Lobby AP" "U6 Pro" --site "Harbour Dental"',
      ],
    ],
    view: {
      ...sentence(
        '{mac} is now {name}. Once the old one is unplugged: unifi device remove {old_mac}',
      ),
      summary: ({ not_copied }) =>
        Array.isArray(not_copied) && not_copied.length > 0
          ? safe(`Not copied, since the new device has none: ${not_copied.join(', ')}.`)
          : undefined,
    },
  }),
  'device rename': toolCommand({
    tool: 'rename_device',
    args: ['device_id', 'name'],
    examples: [['Rename one', 'device rename "Office AP" "Surgery AP" --site "Harbour Dental"']],
    view: reversible('Renamed {mac} to {name}.'),
  }),
};
