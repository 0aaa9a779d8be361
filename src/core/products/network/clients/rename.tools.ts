import { titleOf } from '../../../fleet/model.ts';
import { compare } from '../../../resources/read-back.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { onlyStep, type Plan } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { classicSitePath } from '../../../unifi/api-router.ts';
import type { ApiRequest } from '../../../unifi/api.ts';
import { mac as macOf, text } from '../../../unifi/decode/fields.ts';
import { apiPath } from '../../../unifi/envelope.ts';
import { noId } from '../../../util/choose.ts';
import type { JsonObject } from '../../../util/values.ts';
import { nameInput } from '../name-input.ts';
import { classicOnly, onSite, requireClassic, send, sending, siteRows } from '../site.ts';
import { clientInput, findClient } from './clients.ts';

interface ClientRenaming {
  request: ApiRequest;
  result: { mac: string; name: string | null; previous_name: string | null };
}

/** The name that a person gave it. Lists show the hostname where there is none. */
async function recordOf(context: SiteContext, mac: string) {
  const row = (await siteRows(context, '/rest/user')).find((one) => macOf(one.mac) === mac);
  return { id: text(row?._id), name: text(row?.name) };
}

async function planRename(
  context: SiteContext,
  query: string,
  name: string | null,
): Promise<Plan<ClientRenaming>> {
  await requireClassic(context, 'renaming a client');
  const { label, macAddress: mac } = await findClient(context, query);
  const { id, name: previous_name } = await recordOf(context, mac);
  const result = { mac, name, previous_name };
  if (previous_name === name) return { steps: [], unchanged: result };
  if (id === null) throw noId('client', label, titleOf(context));
  const path = classicSitePath(context.site) + apiPath`/rest/user/${id}`;
  const request: ApiRequest = { method: 'PUT', path, body: { name: name ?? '' } };
  const step = {
    ...sending(`Rename ${label} to ${name ?? 'its hostname'}`, label, request, { result }),
    diff: [{ field: 'name', from: previous_name, to: name }],
    before: { name: previous_name },
  };
  return { steps: [step] };
}

export const renameClient = defineTool({
  ...onSite,
  ...classicOnly,
  name: 'rename_client',
  tier: 'write',
  description: 'Give a client a name, which lists show in place of its hostname.',
  tags: ['alias', 'nickname', 'relabel', 'laptop', 'printer'],
  input: { client_id: clientInput, name: nameInput.describe('The new name') },
  plan: ({ client_id, name }, context) => planRename(context, client_id, name),
  apply: (plan, context) => send(plan, context),
  verify: async (_, context, { mac, name }) => compare(await recordOf(context, mac), { name }),
  undo: {
    reverse(plan) {
      const { mac, name, previous_name } = onlyStep(plan).data.result;
      const input = { client_id: mac, name: previous_name ?? mac };
      return { tool: 'rename_client', input, image: { name: previous_name }, expect: { name } };
    },
    restore: (input: JsonObject, image: { name: string | null }, context: SiteContext) =>
      planRename(context, String(input.client_id), image.name),
  },
});
