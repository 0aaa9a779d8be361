import * as z from 'zod';
import { placeOf, type Target } from '../../fleet/model.ts';
import { placeFields, placeName } from '../../fleet/place-key.ts';
import { onlyStep } from '../../tool/plan.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { choose } from '../../util/choose.ts';
import { invalid } from '../../util/errors.ts';
import { DAY_MS } from '../../util/time.ts';
import { futureMoment } from '../../util/values.ts';
import { findDevice, findPlace } from './health/mute-target.ts';
import {
  describeMute,
  liftMutes,
  type Mute,
  newMute,
  readMutes,
  saveMute,
} from './health/mutes.ts';

const LONGEST_DAYS = 366;

const name = z.string().trim().min(1);
const site_id = name.describe('Site, as `fleet health` names it');

export const muteSite = defineTool({
  name: 'mute_site',
  module: 'fleet',
  tier: 'write',
  description:
    'Acknowledge a known fault at a site, or in one of its devices, until a given time. ' +
    'It stays visible in fleet health, and no longer fails the check. No controller is changed.',
  tags: ['acknowledge', 'silence', 'snooze', 'maintenance', 'ignore', 'known fault'],
  target: 'fleet',
  input: {
    site_id,
    device: name.optional().describe("Excuse only this device's fault: name, MAC or IP"),
    until: futureMoment.describe('When the mute ends: 2h, 7d, or a UTC date or time'),
    reason: name.max(500).describe('Why, for whoever sees it next'),
  },
  check({ until }) {
    const ahead = until.getTime() - Date.now();
    if (ahead > 0 && ahead <= LONGEST_DAYS * DAY_MS) return;
    throw invalid(
      `A mute must end in the future, and within ${LONGEST_DAYS} days.`,
      'For example: --until 2h, or --until 7d.',
    );
  },
  async plan({ site_id, device: query, until, reason }, context) {
    const place = await findPlace(context, site_id);
    const device = query === undefined ? undefined : await findDevice(context, place, query);
    const mute = newMute(place, { device, until: until.getTime(), reason });
    // "2h" is another time at each planning, so the end stays out of the step and the plan's id.
    return { steps: [stepOf('Mute', place, mute)], preview: describeMute(mute) };
  },
  async apply(plan, context) {
    const { mute, row } = onlyStep(plan).data;
    await saveMute(await context.store(), mute);
    return row;
  },
  undo: 'End the mute with `unifi site unmute`.',
});

export const unmuteSite = defineTool({
  name: 'unmute_site',
  module: 'fleet',
  tier: 'write',
  description: "End a site's mutes early, or that of one of its devices.",
  tags: ['unacknowledge', 'unsilence', 'end maintenance'],
  target: 'fleet',
  input: { site_id, device: name.optional().describe("Only this device's mute: name or MAC") },
  async plan({ site_id, device }, context) {
    const place = await findPlace(context, site_id);
    const mutesOf = await readMutes(context);
    const mutes = mutesOf(place).filter((mute) => mute.owner === '');
    const naming = { kind: 'muted device', names: ['device_name'], mac: 'device' };
    const ofDevices = mutes.filter((mute) => mute.device).map((mute) => ({ ...mute }));
    const lifted = device === undefined ? mutes : [choose(ofDevices, device, naming)];
    return { steps: lifted.map((mute) => stepOf('Unmute', place, mute)), unchanged: listOf([]) };
  },
  async apply({ steps }, context) {
    await liftMutes(
      await context.store(),
      steps.map(({ data }) => data.mute),
    );
    return listOf(steps.map(({ data }) => data.row));
  },
  undo: 'Mute it again with `unifi site mute`.',
});

function stepOf(verb: string, place: Target, mute: Mute) {
  const { device, ...terms } = describeMute(mute);
  const name = device === null ? placeName(place) : `${device} at ${placeName(place)}`;
  return {
    summary: `${verb} ${name}: ${mute.reason}`,
    target: { ...placeOf(place), name },
    precondition: mute.device,
    data: { mute, row: { ...placeFields(place), name, device, ...terms } },
  };
}
