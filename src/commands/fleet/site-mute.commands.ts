import { toolCommand } from '../../cli/command.ts';
import { safe } from '../../cli/render/safe.ts';
import { formatTime } from '../../cli/render/time.ts';
import type { muteSite, unmuteSite } from '../../core/features/monitoring/mute.tools.ts';
import { type PlaceFields, placeTitle } from '../../core/fleet/place-title.ts';

/** A mute is for one site, never for the fleet. */
const flagNames = { all_controllers: null, deadline_seconds: null };

const subjectOf = (mute: PlaceFields & { device: string | null }) =>
  safe([mute.device, placeTitle(mute)].filter(Boolean).join(' at '));

export default {
  'site mute': toolCommand<typeof muteSite>({
    tool: 'mute_site',
    args: ['site_id'],
    flagNames,
    examples: [
      [
        'Acknowledge an outage',
        'site mute "Saffron Bakery" --until 2d --reason "Closed for a refit"',
      ],
      [
        'Excuse one device, and keep watching the rest',
        'site mute "Quarry Gym" --device "Dock switch" --until 7d --reason "Replacement ordered"',
      ],
    ],
    view: { text: (mute) => `Muted ${subjectOf(mute)} until ${formatTime(mute.until)}.` },
  }),

  'site unmute': toolCommand<typeof unmuteSite>({
    tool: 'unmute_site',
    args: ['site_id'],
    flagNames,
    examples: [
      ["End all of a site's mutes", 'site unmute "Saffron Bakery"'],
      ["End one device's", 'site unmute "Quarry Gym" --device "Dock switch"'],
    ],
    view: {
      text: ({ data }) =>
        data.map((mute) => `Unmuted ${subjectOf(mute)}.`).join('\n') || 'It was not muted.',
    },
  }),
};
