// The changes that a key can make.
import type { JsonObject } from '../../../core/util/values.ts';
import approvalCommands from '../../approvals/approval.commands.ts';
import muteCommands from '../../fleet/site-mute.commands.ts';
import deviceCommands from '../../network/device.commands.ts';
import type { Action } from '../page.ts';
import { type ListedPlace, placeInput } from './place.ts';

/** A mute names its place in `site_id`, even a console or controller that has no known site. */
function muteInput(place: ListedPlace, device?: string): JsonObject {
  return {
    site_id: place.console ?? place.controller,
    ...placeInput(place),
    ...(device && { device }),
  };
}

/** With `device`, only that device's fault is excused. */
export const mute = (place: ListedPlace, device?: string): Action => ({
  key: 'S',
  label: 'mute',
  command: muteCommands['site mute'],
  async input() {
    const { askText } = await import('../../../cli/prompts.ts');
    const until = await askText('Mute for how long?', '2h');
    return { ...muteInput(place, device), until, reason: await askText('Why?') };
  },
});

export const unmute = (place: ListedPlace): Action => ({
  key: 'S',
  label: 'unmute',
  command: muteCommands['site unmute'],
  input: () => muteInput(place),
});

export const restart = (place: ListedPlace, device_id: string): Action => ({
  key: 'R',
  label: 'restart',
  command: deviceCommands['device restart'],
  input: () => ({ ...placeInput(place), device_id }),
});

export const decide = (approval_id: string): Action[] => [
  {
    key: 'Y',
    label: 'approve',
    command: approvalCommands['approval approve'],
    input: () => ({ approval_id }),
  },
  {
    key: 'N',
    label: 'deny',
    command: approvalCommands['approval deny'],
    input: () => ({ approval_id }),
  },
];
