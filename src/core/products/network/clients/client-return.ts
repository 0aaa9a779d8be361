// Seeing a client back on the network, after a command that drops it.
import type { SiteContext } from '../../../tool/context.ts';
import { follow, waitInputs, waitSeconds } from '../../../tool/follow.ts';
import type { Verification } from '../../../tool/plan.ts';
import { classicClient } from '../../../unifi/decode/classic.ts';
import type { Client } from '../../../unifi/model.ts';
import { labelOf, siteRows } from '../site.ts';
import type { SiteClient } from './clients.ts';

export const clientWaitInputs = {
  ...waitInputs,
  wait: waitInputs.wait.describe('Follow the client until it is back'),
};

/** What must be noted before the command, to tell afterwards that the client has been away. */
export const absenceOf = (client: SiteClient, waiting: Parameters<typeof waitSeconds>[0]) => ({
  client,
  patience: waitSeconds(waiting),
});

export const connectedClients = async (context: SiteContext) =>
  (await siteRows(context, '/stat/sta')).map(classicClient);

/** A controller goes on listing a client for a while, so being listed proves nothing by itself. */
export function clientWatcher(before: SiteClient) {
  const name = labelOf(before);
  let wentAway = !before.connected;
  return (connected: Client[]): Verification => {
    const client = connected.find(({ macAddress }) => macAddress === before.macAddress);
    if (!client) {
      wentAway = true;
      return { status: 'accepted', detail: `${name} is not connected.` };
    }
    return wentAway || client.connectedAt !== before.connectedAt
      ? { status: 'verified', detail: `${name} has connected again.` }
      : { status: 'accepted', detail: `${name} has not been seen to drop off.` };
  };
}

export function followClient(
  { client, patience }: ReturnType<typeof absenceOf>,
  context: SiteContext,
) {
  const look = clientWatcher(client);
  return follow(context, patience, async () => look(await connectedClients(context)));
}
