// The alarm's state, which the recorder reports.
import { titleOf } from '../../fleet/model.ts';
import type { ConsoleContext } from '../../tool/context.ts';
import { object, text } from '../../unifi/decode/fields.ts';
import type { JsonObject } from '../../util/values.ts';
import { NVR_PATH, type ProtectMatch, readObject } from './api.ts';

/** Counting down and breached are both armed. Null where the recorder does not say. */
export function alarmState({ armMode }: JsonObject) {
  const { status, armProfileId } = object(armMode);
  return { armed: text(status) ? status !== 'disabled' : null, armProfileId: text(armProfileId) };
}

export async function readAlarm(context: ConsoleContext) {
  const fields = await readObject(context, NVR_PATH);
  const name = text(fields.name) ?? titleOf(context);
  const nvr: ProtectMatch = { id: text(fields.id) ?? '', name, path: NVR_PATH, fields };
  return { nvr, mode: object(fields.armMode), state: alarmState(fields) };
}
