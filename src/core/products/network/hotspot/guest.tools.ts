// Letting a guest past the captive portal, and sending one back to it.
import { locateByEitherApi, openCollection } from '../../../resources/collection.ts';
import { compare } from '../../../resources/read-back.ts';
import { reference } from '../../../resources/read-tools.ts';
import { nameOf } from '../../../resources/resource.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { type ApiKind, wayFor } from '../../../tool/needs.ts';
import { onlyStep } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { classicCommand } from '../../../unifi/api-router.ts';
import { object } from '../../../unifi/decode/fields.ts';
import { UnifiError } from '../../../util/errors.ts';
import { compact } from '../../../util/lists.ts';
import { withoutBlanks } from '../../../util/values.ts';
import { dispatch, ordering } from '../devices/device-commands.ts';
import { onSite } from '../modules.ts';
import { clients } from '../clients/client.resource.ts';
import { classicLimits, limitInputs, limitsOf, timeLimit } from './guest-limits.ts';

const needs = { integration: '9.1', classic: true };
const backing = { needs, operations: ['POST /v1/sites/{id}/clients/{id}/actions'] };
const tags = ['hotspot', 'captive portal', 'guest access', 'visitor'];

/** Guests are known by the ids of the API that can act on them. */
const openGuests = async (context: SiteContext) =>
  openCollection(clients, context, await wayFor(needs, context, 'guest access'));

async function findGuest(query: string, context: SiteContext) {
  const preferred = await openGuests(context);
  const { collection, id, shown } = await locateByEitherApi(preferred, query);
  const name = nameOf(clients, shown);
  const { type, authorized } = object(shown.access);
  if (type !== 'GUEST') {
    throw new UnifiError('unsupported', `${name} is not a guest.`, {
      hint: 'Only a client behind the captive portal is authorised. For others, see `unifi client block`.',
    });
  }
  const path = `${collection.path(id)}/actions`;
  return { way: collection.way, path, authorized, guest: { id, name, mac: shown.macAddress } };
}

async function verifyAccess(id: string, authorized: boolean, way: ApiKind, context: SiteContext) {
  const collection = await openCollection(clients, context, way);
  return compare(collection.show(await collection.fetch(id)), { access: { authorized } });
}

export const authorizeGuest = defineTool({
  ...onSite,
  name: 'authorize_guest',
  tier: 'write',
  description: 'Let a connected guest past the captive portal, for a time and within limits.',
  tags: [...tags, 'authorise', 'approve', 'allow'],
  ...backing,
  input: {
    client_id: reference(clients),
    duration_seconds: timeLimit("For how long (default: the site's own setting)"),
    ...limitInputs,
  },
  async plan({ client_id, ...given }, context) {
    const { way, path, authorized, guest } = await findGuest(client_id, context);
    const limits = limitsOf(given);
    const fields = { mac: guest.mac, minutes: limits.timeLimitMinutes, ...classicLimits(limits) };
    const step = ordering(
      `Authorise the guest ${guest.name}`,
      way,
      {
        integration: {
          method: 'POST',
          path,
          body: { action: 'AUTHORIZE_GUEST_ACCESS', ...limits },
        },
        classic: classicCommand(context.site, 'stamgr', 'authorize-guest', withoutBlanks(fields)),
      },
      { result: guest },
    );
    const warnings = compact(authorized === true && 'This replaces the access that the guest has.');
    return { steps: [{ ...step, precondition: authorized }], warnings };
  },
  apply: (plan, context) => dispatch(plan, context),
  verify: (plan, context, { id }) => verifyAccess(id, true, onlyStep(plan).data.way, context),
  undo: {
    reverse(plan) {
      const { precondition: wasAuthorized, data } = onlyStep(plan);
      if (wasAuthorized === true) return 'The access that it replaced cannot be given back.';
      return { tool: 'unauthorize_guest', input: { client_id: data.result.mac ?? data.result.id } };
    },
  },
});

export const unauthorizeGuest = defineTool({
  ...onSite,
  name: 'unauthorize_guest',
  revokesAccess: true,
  tier: 'destructive',
  description: "End a guest's access, and send it back to the captive portal.",
  tags: [...tags, 'unauthorise', 'revoke', 'kick'],
  ...backing,
  input: { client_id: reference(clients) },
  async plan({ client_id }, context) {
    const { way, path, authorized, guest } = await findGuest(client_id, context);
    if (authorized === false) return { steps: [], unchanged: guest };
    const step = ordering(
      `End the access of the guest ${guest.name}`,
      way,
      {
        integration: { method: 'POST', path, body: { action: 'UNAUTHORIZE_GUEST_ACCESS' } },
        classic: classicCommand(context.site, 'stamgr', 'unauthorize-guest', { mac: guest.mac }),
      },
      { result: guest },
    );
    return { steps: [step] };
  },
  apply: (plan, context) => dispatch(plan, context),
  async verify(plan, context, { id }) {
    const { data } = await (await openCollection(clients, context, onlyStep(plan).data.way)).list();
    // The guest is also disconnected, and one that has not come back has no access.
    const guest = data.find((client) => client.id === id);
    return guest ? compare(guest, { access: { authorized: false } }) : { status: 'verified' };
  },
  undo: 'Give new access with `unifi client authorize`.',
});
