// Seeing a client back on the network, after a command that drops it.
import type { SiteContext } from '../../pipeline/context.ts';
import type { Verification } from '../../pipeline/plan.ts';
import { classicClient } from '../../unifi/decode/classic.ts';
import { follow, patienceOf, waitInputs } from '../../unifi/follow.ts';
import type { SiteClient } from './clients.ts';
import { type Addressed, siteRows } from './site.ts';

export const clientWaitInputs = {
  ...waitInputs,
  wait: waitInputs.wait.describe('Follow the client until it is back'),
};

/** What must be noted before the command, to tell afterwards that the client has been away. */
export function absenceOf(
  client: Addressed<SiteClient>,
  waiting: Parameters<typeof patienceOf>[0],
) {
  const { label: name, macAddress: mac, connected, connectedAt } = client;
  return { name, mac, connected, connectedAt, patience: patienceOf(waiting) };
}

/** A controller goes on listing a client for a while, so being listed proves nothing by itself. */
export function followClient(before: ReturnType<typeof absenceOf>, context: SiteContext) {
  const { name, mac } = before;
  let wentAway = !before.connected;
  return follow(context, before.patience, async (): Promise<Verification> => {
    const stations = (await siteRows(context, '/stat/sta')).map(classicClient);
    const client = stations.find(({ macAddress }) => macAddress === mac);
    if (!client) {
      wentAway = true;
      return { status: 'accepted', detail: `${name} is not connected.` };
    }
    return wentAway || client.connectedAt !== before.connectedAt
      ? { status: 'verified', detail: `${name} has connected again.` }
      : { status: 'accepted', detail: `${name} has not been seen to drop off.` };
  });
}
