// Seeing a device back online, after a command that restarts it.
import type { SiteContext } from '../../../tool/context.ts';
import type { Verification } from '../../../tool/plan.ts';
import { number, object } from '../../../unifi/decode/fields.ts';
import type { DeviceSurvey } from './device-commands.ts';
import { rereadDevice, type SiteDevice } from './devices.ts';

interface Pulse {
  state: unknown;
  uptime: number | null;
}

export const classicPulse = (device?: SiteDevice): Pulse => ({
  state: device?.state,
  uptime: number(device?.uptimeSec),
});

export async function pulseOf(
  { way, path, device }: DeviceSurvey,
  context: SiteContext,
): Promise<Pulse> {
  if (way === 'classic') return classicPulse(await rereadDevice(context, device.macAddress));
  const read = async (below = '') =>
    object(await context.api.integration().request({ path: path + below }));
  const { state } = await read();
  if (state !== 'ONLINE') return { state, uptime: null };
  return { state, uptime: number((await read('/statistics/latest')).uptimeSec) };
}

/** A device stays online for a while after the command, so being online proves nothing. */
export function deviceWatcher(name: string, before: Pulse) {
  let wentAway = before.state !== 'ONLINE';
  return ({ state, uptime }: Pulse): Verification => {
    if (state !== 'ONLINE') {
      wentAway = true;
      return { status: 'accepted', detail: `${name} is not back yet.` };
    }
    return wentAway || (uptime !== null && before.uptime !== null && uptime < before.uptime)
      ? { status: 'verified', detail: `${name} is back online.` }
      : { status: 'accepted', detail: `${name} has not been seen to restart.` };
  };
}
