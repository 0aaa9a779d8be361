// Keeping a client off the network, and making one join again.
import { compare } from '../../../resources/read-back.ts';
import { onlyStep } from '../../../tool/plan.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { classicCommand } from '../../../unifi/api-router.ts';
import { UnifiError } from '../../../util/errors.ts';
import { classicOnly, onSite, requireClassic, send, sending } from '../site.ts';
import { absenceOf, clientWaitInputs, followClient } from './client-return.ts';
import { clientInput, findClient, knownClients, lockOutWarnings } from './clients.ts';

const BLOCKING = {
  block: {
    tier: 'destructive' as const,
    description: 'Disconnect a client and keep it off the site, by its MAC, until it is unblocked.',
    tags: ['ban', 'deny', 'blacklist', 'quarantine', 'cut off', 'stolen', 'laptop', 'phone'],
    revokesAccess: true,
  },
  unblock: {
    tier: 'write' as const,
    description: 'Let a blocked client back on to the site.',
    tags: ['unban', 'allow', 'readmit', 'laptop', 'phone'],
  },
};

function blockingTool(verb: keyof typeof BLOCKING) {
  const blocked = verb === 'block';

  return defineTool({
    ...onSite,
    ...BLOCKING[verb],
    name: `${verb}_client`,
    ...classicOnly,
    input: { client_id: clientInput },
    async plan({ client_id }, context) {
      await requireClassic(context, `${verb}ing a client`);
      const client = await findClient(context, client_id);
      const { label: name, macAddress: mac } = client;
      const result = { name, mac, blocked };
      if ((client.blocked === true) === blocked) return { steps: [], unchanged: result };

      const request = classicCommand(context.site, 'stamgr', `${verb}-sta`, { mac });
      const summary = `${blocked ? 'Block' : 'Unblock'} ${name} (${mac})`;
      const diff = [{ field: 'blocked', from: !blocked, to: blocked }];
      return {
        steps: [{ ...sending(summary, name, request, { result }), diff }],
        warnings: blocked ? lockOutWarnings(context, [client]) : [],
      };
    },
    apply: (plan, context) => send(plan, context),
    async verify(_, context, { mac }) {
      const client = (await knownClients(context)).find(({ macAddress }) => macAddress === mac);
      return compare({ blocked: client?.blocked === true }, { blocked });
    },
    undo: {
      reverse: (plan) => ({
        tool: blocked ? 'unblock_client' : 'block_client',
        input: { client_id: onlyStep(plan).data.result.mac },
      }),
    },
  });
}

export const blocking = [blockingTool('block'), blockingTool('unblock')];

export const listBlockedClients = defineTool({
  ...onSite,
  name: 'list_blocked_clients',
  tier: 'read',
  description: 'List the clients that are blocked from a site.',
  tags: ['banned', 'blacklist', 'denied'],
  ...classicOnly,
  input: {},
  async run(_, context) {
    await requireClassic(context, 'listing blocked clients');
    const blocked = (await knownClients(context)).filter((client) => client.blocked === true);
    return listOf(
      blocked.map(({ id, name, type, macAddress, lastSeenAt }) => {
        return { id, name, type, macAddress, lastSeenAt };
      }),
    );
  },
});

export const reconnectClient = defineTool({
  ...onSite,
  name: 'reconnect_client',
  tier: 'write',
  description:
    'Drop a Wi-Fi client from its access point, so that it joins again, perhaps to a nearer one.',
  tags: ['kick', 'disconnect', 'sticky', 'roam', 'bounce', 'laptop', 'phone'],
  ...classicOnly,
  input: { client_id: clientInput, ...clientWaitInputs },
  async plan({ client_id, ...waiting }, context) {
    await requireClassic(context, 'reconnecting a client');
    const client = await findClient(context, client_id);
    const { label: name, macAddress: mac } = client;
    if (!client.connected) {
      throw new UnifiError('conflict', `${name} is not connected, so there is nothing to drop.`, {
        hint: client.blocked
          ? 'It is blocked: use `unifi client unblock`.'
          : 'It must join by itself.',
      });
    }
    if (client.type === 'WIRED') {
      throw new UnifiError('unsupported', `${name} is wired, and only Wi-Fi can be reconnected.`, {
        hint: 'If its port powers it, use `unifi client power-cycle`.',
      });
    }
    const request = classicCommand(context.site, 'stamgr', 'kick-sta', { mac });
    const data = { result: { name, mac }, absence: absenceOf(client, waiting) };
    return {
      steps: [sending(`Reconnect ${name} (${mac})`, name, request, data)],
      warnings: lockOutWarnings(context, [client]),
    };
  },
  apply: (plan, context) => send(plan, context),
  verify: (plan, context) => followClient(onlyStep(plan).data.absence, context),
  undo: 'It changed no setting.',
});
