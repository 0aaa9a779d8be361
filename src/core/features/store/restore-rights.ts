// Restoring a backup of the store never gives a token a right that it lacks before the restore.
import { lowerRole, type Scope } from '../../auth/principal.ts';
import { allTokens, type TokenRow, tokenStatus } from '../../auth/tokens.ts';
import { carries } from '../../fleet/labels.ts';
import { type Role } from '../../platform/roles.ts';
import type { Reader, Writer } from '../../platform/store/store.ts';
import type { Tables } from '../../platform/store/tables/index.ts';
import type { Labels } from '../../util/values.ts';

type LabelledRow = Tables['consoles'] | Tables['sites'];

/** A controller's own labels, and the rows of its consoles and sites by `pathOf`. */
interface LabelTree {
  id: string;
  name: string;
  config: { labels?: Labels };
  rows: Map<string, LabelledRow>;
}

/** All that decides what tokens may do. */
export interface Rights {
  tokens: TokenRow[];
  controllers: LabelTree[];
}

/** What a restore must write over the backup's rows. */
export interface RightsKept {
  tokens: TokenRow[];
  controllers: LabelTree[];
  warnings: string[];
}

const pathOf = (row: LabelledRow) =>
  'short_name' in row ? `${row.console_id}\n${row.short_name}` : row.id;
const labelsOf = (row?: LabelledRow) => JSON.parse(row?.labels ?? '{}') as Labels;

export async function readRights(read: Reader): Promise<Rights> {
  const controllers = new Map<string, LabelTree>();
  for (const { id, name, config } of await read.selectFrom('controllers').selectAll().execute()) {
    controllers.set(id, { id, name, config: JSON.parse(config) as object, rows: new Map() });
  }
  for (const table of ['consoles', 'sites'] as const) {
    for (const row of (await read.selectFrom(table).selectAll().execute()) as LabelledRow[]) {
      controllers.get(row.controller_id)?.rows.set(pathOf(row), row);
    }
  }
  return { tokens: await allTokens(read), controllers: [...controllers.values()] };
}

/** `sameHistory` says that the backup is of this store, so a token that the store lacks was removed. */
export function rightsToKeep(now: Rights, backup: Rights, sameHistory: boolean): RightsKept {
  const { tokens, warnings } = tokensToKeep(now.tokens, backup.tokens, sameHistory);
  // On a new machine no token has any access yet, and the backup's labels are the only ones.
  const known = new Set(now.tokens.map(({ id }) => id));
  const scopes = tokens
    .filter((token) => known.has(token.id) && tokenStatus(token) === 'active')
    .map((token) => (JSON.parse(token.scope) as Scope).labels);
  const names = new Set(scopes.flatMap((scope) => Object.keys(scope)));

  const byId = new Map(now.controllers.map((tree) => [tree.id, tree]));
  const byName = new Map(now.controllers.map((tree) => [tree.name, tree]));
  const controllers = backup.controllers.flatMap((restored) => {
    const current = byId.get(restored.id) ?? byName.get(restored.name);
    if (!widens(current, restored, scopes)) return [];
    warnings.push(
      `The backup's ${[...names].join(', ')} labels on ${restored.name} are not restored, since a token would see more. Set them again if it should.`,
    );
    return withCurrentLabels(restored, current, names);
  });
  return { tokens, controllers, warnings };
}

function tokensToKeep(now: TokenRow[], backup: TokenRow[], sameHistory: boolean) {
  const warnings: string[] = [];
  const revoked = (token: TokenRow, why: string): TokenRow => {
    if (tokenStatus(token) === 'active')
      warnings.push(`The token ${token.name} is revoked: ${why}.`);
    return { ...token, revoked_at: token.revoked_at ?? Date.now() };
  };
  const remaining = new Map(now.map((token) => [token.id, token]));
  const tokens = backup.map((old) => {
    const current = remaining.get(old.id);
    remaining.delete(old.id);
    if (!current) return sameHistory ? revoked(old, 'it was removed after the backup') : old;
    const role = lowerRole(current.role as Role, old.role as Role);
    if (role !== old.role) warnings.push(`The token ${old.name} keeps its lower role, ${role}.`);
    return { ...current, name: old.name, role, revoked_at: current.revoked_at ?? old.revoked_at };
  });
  // A newer token's row stays, or restoring a later backup would bring it back to life.
  const names = new Set(tokens.map(({ name }) => name));
  for (const token of remaining.values()) {
    const name = names.has(token.name) ? `${token.name}-${token.id}` : token.name;
    tokens.push({ ...revoked(token, 'the backup does not have it'), name });
  }
  return { tokens, warnings };
}

/** Whether any scope would match the controller, a console or a site that it does not match now. */
function widens(current: LabelTree | undefined, restored: LabelTree, scopes: Labels[]): boolean {
  return ['', ...restored.rows.keys(), ...(current?.rows.keys() ?? [])].some((path) => {
    const [before, after] = [inherited(current, path), inherited(restored, path)];
    return scopes.some((scope) => carries(after, scope) && !carries(before, scope));
  });
}

function inherited(tree: LabelTree | undefined, path: string): Labels {
  const [consolePath = ''] = path.split('\n');
  return {
    ...tree?.config.labels,
    ...labelsOf(tree?.rows.get(consolePath)),
    ...labelsOf(tree?.rows.get(path)),
  };
}

/** The restored controller, with today's values of the named labels at every level. */
function withCurrentLabels(
  restored: LabelTree,
  current: LabelTree | undefined,
  names: Set<string>,
): LabelTree {
  const merge = (old: Labels = {}, now: Labels = {}) =>
    Object.fromEntries([
      ...Object.entries(old).filter(([name]) => !names.has(name)),
      ...Object.entries(now).filter(([name]) => names.has(name)),
    ]);
  const rows = new Map<string, LabelledRow>();
  // A site that is newer than the backup needs its row too, or it would inherit its controller's.
  for (const [path, row] of new Map([...(current?.rows ?? []), ...restored.rows])) {
    const old = restored.rows.get(path);
    const labels = JSON.stringify(merge(labelsOf(old), labelsOf(current?.rows.get(path))));
    const learned = old || 'short_name' in row ? {} : { alias: null, machine: null };
    rows.set(path, { ...row, ...learned, controller_id: restored.id, labels });
  }
  const labels = merge(restored.config.labels, current?.config.labels);
  return { ...restored, config: { ...restored.config, labels }, rows };
}

export async function saveRights(writer: Writer, { tokens, controllers }: RightsKept) {
  // An approval that is pending in the backup may have been used or denied since.
  await writer.deleteFrom('approvals').execute();
  await writer.deleteFrom('tokens').execute();
  for (const token of tokens) await writer.insertInto('tokens').values(token).execute();
  for (const { id, config, rows } of controllers) {
    const columns = { config: JSON.stringify(config) };
    await writer.updateTable('controllers').set(columns).where('id', '=', id).execute();
    await writer.deleteFrom('sites').where('controller_id', '=', id).execute();
    await writer.deleteFrom('consoles').where('controller_id', '=', id).execute();
    for (const row of rows.values()) {
      if ('short_name' in row) await writer.insertInto('sites').values(row).execute();
      else await writer.insertInto('consoles').values(row).execute();
    }
  }
}
