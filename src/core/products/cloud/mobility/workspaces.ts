// Finding a Mobility workspace, and a router within it, from what a person typed.
import type { AccountContext } from '../../../tool/context.ts';
import type { Window } from '../../../unifi/api.ts';
import { number, object, text } from '../../../unifi/decode/fields.ts';
import { apiPath } from '../../../unifi/envelope.ts';
import { allByOffset } from '../../../unifi/offset-paging.ts';
import { ambiguous } from '../../../util/choose.ts';
import { UnifiError } from '../../../util/errors.ts';
import { getRows, idOf, reference } from '../account.ts';

export const WORKSPACES = '/v1/mobility/workspaces';
const PAGE_SIZE = 200;

export const mobilityTool = {
  module: 'mobility',
  target: 'account' as const,
  tags: ['umr', 'mobile router', 'lte', 'cellular', 'vehicle'],
};

export const workspaceInput = {
  workspace_id: reference('Workspace: name or id. Optional where there is only one').optional(),
};

export const deviceInput = { ...workspaceInput, device_id: reference('Router: name, id or MAC') };

export function paged({ cloud, controller, settings }: AccountContext, path: string, part: Window) {
  const listing = { title: controller.name, settings, pageSize: PAGE_SIZE };
  return allByOffset(listing, part, async (offset, limit) => {
    const page = object(await cloud.request({ path, query: { offset, limit } }));
    const rows = page.data === null ? [] : page.data;
    return { rows, total: number(page.total), offset: number(page.offset) };
  });
}

export async function findWorkspace(context: AccountContext, query: string | undefined) {
  const list = () => getRows(context, WORKSPACES);
  const naming = { kind: 'workspace', id: 'workspace_id', names: ['workspace_name'] };
  const id = query === undefined ? onlyId(await list()) : await idOf(query, list, naming);
  return { ids: { workspace_id: id }, path: WORKSPACES + apiPath`/${id}` };
}

function onlyId(rows: Record<string, unknown>[]): string {
  const workspaces = rows.flatMap((row) => {
    const id = text(row.workspace_id);
    return id ? { id, name: text(row.workspace_name) ?? id } : [];
  });
  const [only, another] = workspaces;
  if (only && !another) return only.id;
  if (!only) {
    const hint = 'Use the key of an account that is a member of one.';
    throw new UnifiError('not_found', 'This account has no Mobility workspace.', { hint });
  }
  const names = workspaces.map(({ name }) => name);
  throw ambiguous('More than one workspace could be meant', names, 'Name the workspace.');
}

export async function findDevice(
  context: AccountContext,
  input: { workspace_id?: string | undefined; device_id: string },
) {
  const { ids, path } = await findWorkspace(context, input.workspace_id);
  const list = async () => (await paged(context, `${path}/devices`, {})).data;
  const id = await idOf(input.device_id, list, { kind: 'router', mac: 'mac_address' });
  return { ids: { ...ids, device_id: id }, path: path + apiPath`/devices/${id}` };
}
