// Arming, disarming and triggering Protect's alarm.
import * as z from 'zod';
import { openCollection } from '../../resources/collection.ts';
import { reference } from '../../resources/read-tools.ts';
import type { ConsoleContext } from '../../tool/context.ts';
import { defineTool } from '../../tool/tool.ts';
import { text } from '../../unifi/decode/fields.ts';
import { apiPath } from '../../unifi/envelope.ts';
import { defineAction } from './action.ts';
import { alarmState, readAlarm } from './alarm.ts';
import { find, NVR_PATH, onProtect, standingFor } from './api.ts';
import { armProfiles } from './protect.resource.ts';

const tags = ['burglar alarm', 'intruder', 'security system'];

async function profileName(id: string | null, context: ConsoleContext) {
  if (id === null) return null;
  const { data } = await (await openCollection(armProfiles, context)).list();
  return text(data.find((profile) => profile.id === id)?.name);
}

export const getProtectAlarm = defineTool({
  ...onProtect,
  name: 'get_protect_alarm',
  tier: 'read',
  description: 'Show whether the Protect alarm is armed or breached, and with which profile.',
  tags: [...tags, 'status'],
  ...standingFor([`GET ${NVR_PATH}`]),
  input: {},
  async run(_, context) {
    const { nvr, mode, state } = await readAlarm(context);
    const arm_profile_name = await profileName(state.armProfileId, context);
    return { name: nvr.name, armed: state.armed, arm_profile_name, ...mode };
  },
});

export const armProtectAlarm = defineAction({
  name: 'arm_protect_alarm',
  operation: 'POST /v1/arm-profiles/enable',
  tier: 'write',
  description: 'Arm the Protect alarm, with the arm profile in use.',
  tags: [...tags, 'enable', 'set'],
  input: {},
  stateOf: alarmState,
  async order(_, context) {
    const { nvr, state } = await readAlarm(context);
    const { armProfileId } = state;
    const profile = await profileName(armProfileId, context);
    return {
      summary: `Arm ${nvr.name}${profile ? ` with profile ${profile}` : ''}`,
      subject: nvr,
      request: { method: 'POST', path: '/v1/arm-profiles/enable' },
      after: { armed: true, ...(armProfileId && { armProfileId }) },
      skipIfDone: true,
      warnings: armProfileId ? [] : ['No profile is in use. See `unifi protect arm-profile use`.'],
      result: { armed: true, arm_profile_name: profile },
      undo: { tool: 'disarm_protect_alarm', input: {}, expect: { armed: true } },
    };
  },
});

export const disarmProtectAlarm = defineAction({
  name: 'disarm_protect_alarm',
  operation: 'POST /v1/arm-profiles/disable',
  tier: 'destructive',
  description: 'Disarm the Protect alarm, which leaves the premises unguarded.',
  tags: [...tags, 'disable', 'unset'],
  input: {},
  stateOf: alarmState,
  async order(_, context) {
    const { nvr, mode, state } = await readAlarm(context);
    return {
      summary: `Disarm ${nvr.name}`,
      subject: nvr,
      request: { method: 'POST', path: '/v1/arm-profiles/disable' },
      after: { armed: false },
      skipIfDone: true,
      warnings: mode.status === 'breach' ? ['The alarm is reporting a breach now.'] : [],
      result: { armed: false },
      undo: { tool: 'arm_protect_alarm', input: {}, expect: { ...state, armed: false } },
    };
  },
});

export const useProtectArmProfile = defineAction({
  name: 'use_protect_arm_profile',
  operation: 'PATCH /v1/arm-profiles/settings',
  tier: 'write',
  description: 'Choose the profile with which the Protect alarm is armed.',
  tags: [...tags, 'select', 'current', 'mode'],
  input: { arm_profile_id: reference(armProfiles) },
  stateOf: alarmState,
  async order({ arm_profile_id }, context) {
    const profile = await find(armProfiles, arm_profile_id, context);
    const { nvr, state } = await readAlarm(context);
    const body = { armProfileId: profile.id };
    return {
      summary: `Use arm profile ${profile.name} on ${nvr.name}`,
      subject: nvr,
      request: { method: 'PATCH', path: '/v1/arm-profiles/settings', body },
      after: body,
      skipIfDone: true,
      warnings: state.armed ? ['The alarm is armed now, with another profile.'] : [],
      result: { arm_profile_name: profile.name },
      undo: state.armProfileId
        ? { tool: 'use_protect_arm_profile', input: { arm_profile_id: state.armProfileId } }
        : 'No profile was in use before, and the API cannot go back to none.',
    };
  },
});

export const triggerProtectAlarm = defineAction({
  name: 'trigger_protect_alarm',
  operation: 'POST /v1/alarm-manager/webhook/{id}',
  tier: 'destructive',
  description:
    "Set off the alarms in Protect's Alarm Manager that listen for a webhook id. They may sound sirens or open gates.",
  tags: ['webhook', 'automation', 'fire'],
  input: {
    trigger_id: z.string().trim().min(1).max(255).describe('The id set in Alarm Manager'),
  },
  order({ trigger_id }) {
    const path = apiPath`/v1/alarm-manager/webhook/${trigger_id}`;
    return {
      summary: `Trigger the alarms that listen for ${trigger_id}`,
      subject: { id: trigger_id, name: trigger_id, path, fields: {} },
      request: { method: 'POST', path },
      warnings: ['Protect does not say which alarms listen for this id, or whether any does.'],
      undo: 'What its alarms have done cannot be taken back.',
    };
  },
});
