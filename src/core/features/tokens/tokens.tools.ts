import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { PRESET_NAMES, PRESETS, type PresetName } from '../../auth/presets.ts';
import { hasLabelScope, leastRoleFor, roleAllows, type Scope } from '../../auth/principal.ts';
import { digestOf, newToken } from '../../auth/token-text.ts';
import {
  allTokens,
  describeScope,
  describeToken,
  findToken,
  type TokenRow,
  tokenStatus,
} from '../../auth/tokens.ts';
import { Fleet } from '../../fleet/fleet.ts';
import { type Role, ROLES, WRITE_TIERS } from '../../platform/roles.ts';
import { mayRunUnattended } from '../../tool/attendance.ts';
import { isCommandLine } from '../../tool/caller.ts';
import type { Context } from '../../tool/context.ts';
import { pairs, slug } from '../../tool/inputs.ts';
import { onlyStep } from '../../tool/plan.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { DAY_MS } from '../../util/time.ts';
import { checkPatterns } from './scope-patterns.ts';

const common = { module: 'admin_tools', tier: 'fleet-admin', target: 'none' } as const;
const name = z.string().trim().min(1).describe("The token's name or id");
const role = z.enum(ROLES).describe('What it may do: viewer, operator, admin or fleet-admin');
const patterns = (description: string) =>
  z.array(z.string().trim().min(1).max(100)).max(500).optional().describe(description);

export const createApiToken = defineTool({
  ...common,
  name: 'create_api_token',
  description:
    'Issue a token for a person, a script or an AI client, limited by role, tools and labels. It is shown once.',
  tags: ['access', 'bearer', 'rbac', 'permission', 'scope', 'customer'],
  shownOnce: ['token'],
  input: {
    name: slug.describe('A name for it, which the audit log shows'),
    role: role.optional(),
    preset: z
      .enum(PRESET_NAMES)
      .optional()
      .describe(
        'In place of a role. helpdesk may read, restart an access point, cycle a port, block a client and make vouchers',
      ),
    expires_in_days: z.int().min(0).max(36_500).default(90).describe('Its life; 0 for no end'),
    allow_modules: patterns('Only these modules; * and ? are wildcards'),
    deny_modules: patterns('Never these modules'),
    allow_tools: patterns('Only these tools, besides any allowed modules'),
    deny_tools: patterns('Never these tools'),
    controller_labels: pairs('Only sites with all these labels').optional(),
    unattended: z
      .enum(WRITE_TIERS)
      .optional()
      .describe("Up to this tier, its changes over MCP need no person's approval"),
    needs_approval: z
      .boolean()
      .optional()
      .describe('Its changes wait until somebody else approves them'),
  },
  check({ unattended, needs_approval, ...input }) {
    const role = roleOf(input);
    if (unattended && needs_approval) {
      throw invalid(
        'A token that needs approval cannot run unattended.',
        'Drop --unattended or --needs-approval.',
      );
    }
    if (!unattended || roleAllows(role, unattended)) return;
    throw invalid(
      `The ${role} role cannot make ${unattended} changes, attended or not.`,
      `Give it the ${leastRoleFor(unattended)} role, or lower --unattended.`,
    );
  },
  async plan({ name, expires_in_days, unattended = null, needs_approval, ...limits }, context) {
    if (unattended && !isCommandLine(context.caller) && !mayRunUnattended(unattended, context)) {
      const message = `This caller's own ${unattended} changes need approval, so it cannot issue a token that makes them unattended.`;
      throw new UnifiError('forbidden', message, {
        hint: 'The user can issue that token on the command line.',
      });
    }
    const scope: Scope = {
      allowModules: limits.allow_modules ?? null,
      denyModules: limits.deny_modules ?? [],
      allowTools: limits.allow_tools ?? null,
      denyTools: limits.deny_tools ?? [],
      labels: limits.controller_labels ?? {},
      preset: limits.preset,
    };
    checkPatterns(scope);
    const existing = await allTokens((await context.store()).read);
    if (existing.some((row) => row.name === name)) throw nameTaken(name);

    const terms = {
      role: roleOf(limits),
      expires_in_days,
      unattended,
      ...(needs_approval && { needs_approval }),
      ...describeScope(scope),
    };
    const diff = Object.entries(terms)
      .filter(([, to]) => to !== null && (typeof to !== 'object' || Object.keys(to).length > 0))
      .map(([field, to]) => ({ field, from: null, to }));
    return {
      steps: [{ summary: `Issue the token ${name}`, target: { name }, diff, data: scope }],
      warnings: await reachWarnings(scope, context),
      preview: { would_create: { name, ...terms } },
    };
  },
  async apply(plan, { store, principal }, input) {
    const { name, expires_in_days, unattended = null, needs_approval } = input;
    const token = newToken();
    const now = Date.now();
    const row: TokenRow = {
      id: randomUUID(),
      name,
      digest: digestOf(token),
      role: roleOf(input),
      scope: JSON.stringify(onlyStep(plan).data),
      unattended,
      needs_approval: needs_approval ? 1 : 0,
      created_by: principal.name,
      created_at: now,
      expires_at: expires_in_days === 0 ? null : now + expires_in_days * DAY_MS,
      revoked_at: null,
      last_used_at: null,
    };
    const { numInsertedOrUpdatedRows } = await (
      await store()
    ).write((writer) =>
      writer
        .insertInto('tokens')
        .values(row)
        .onConflict((conflict) => conflict.column('name').doNothing())
        .executeTakeFirstOrThrow(),
    );
    if (numInsertedOrUpdatedRows !== 1n) throw nameTaken(name);
    const warning = ['Save it now: it is not shown again.', ...(plan.warnings ?? [])].join(' ');
    return { token, warning, metadata: describeToken(row) };
  },
  undo: {
    reverse: (_, __, { name }) => ({ tool: 'revoke_api_token', input: { name } }),
  },
});

function roleOf({
  role,
  preset,
}: {
  role?: Role | undefined;
  preset?: PresetName | undefined;
}): Role {
  if (role && !preset) return role;
  if (preset && !role) return PRESETS[preset].role;
  throw invalid(
    role
      ? 'A preset has its own role, so give only one of them.'
      : '--role is required, unless --preset is given.',
    'For example: --role viewer, or --preset helpdesk.',
  );
}

function nameTaken(name: string): UnifiError {
  return new UnifiError('conflict', `A token named ${name} has already been issued.`, {
    hint: 'Choose another name. A revoked token keeps its name, so the audit log stays clear.',
  });
}

/** Only a warning: a token may be created before its customer's site is added. */
async function reachWarnings(scope: Scope, { runtime, signal }: Context): Promise<string[]> {
  if (!hasLabelScope(scope)) return [];
  const fleet = await Fleet.open(runtime, scope.labels, { signal, mayWrite: false });
  return fleet.controllers().length > 0 ? [] : ['No site has its labels yet, so it reaches none.'];
}

export const listApiTokens = defineTool({
  ...common,
  name: 'list_api_tokens',
  description: 'List the issued tokens, newest first, with their limits and last use.',
  tags: ['access', 'bearer', 'who has access', 'expiry'],
  input: {},
  run: async (_input, { store }) =>
    listOf((await allTokens((await store()).read)).map(describeToken)),
});

export const revokeApiToken = defineTool({
  ...common,
  name: 'revoke_api_token',
  description: 'Revoke a token. Its next call is refused, in every process.',
  tags: ['access', 'leaked', 'disable', 'offboard'],
  input: { name },
  async plan({ name }, { store }) {
    const row = await findToken((await store()).read, name);
    const metadata = describeToken(row);
    if (row.revoked_at !== null) return { steps: [], unchanged: { revoked: metadata } };
    const step = {
      summary: `Revoke the token ${row.name}`,
      target: { name: row.name },
      precondition: row.id,
      data: row.id,
    };
    return { steps: [step], preview: { would_revoke: metadata } };
  },
  apply: async (plan, context) => ({
    revoked: await change(context, onlyStep(plan).data, { revoked_at: Date.now() }),
  }),
  undo: 'Issue another with `unifi token create`.',
});

export const updateApiTokenRole = defineTool({
  ...common,
  name: 'update_api_token_role',
  description: "Change a token's role, from its next call on. Its other limits stay.",
  tags: ['access', 'promote', 'demote', 'rbac', 'permission'],
  input: { name, role },
  async plan({ name, role }, { store }) {
    const row = await findToken((await store()).read, name);
    const status = tokenStatus(row);
    if (status !== 'active') {
      throw new UnifiError('conflict', `The token ${row.name} is ${status}.`, {
        hint: 'Issue another with `unifi token create`.',
      });
    }
    if (row.role === role) return { steps: [], unchanged: { updated: describeToken(row) } };
    const step = {
      summary: `Give the token ${row.name} the ${role} role`,
      target: { name: row.name },
      diff: [{ field: 'role', from: row.role, to: role }],
      before: { role: row.role },
      precondition: row.id,
      data: row.id,
    };
    return { steps: [step], preview: { would_update: describeToken({ ...row, role }) } };
  },
  apply: async (plan, context, { role }) => ({
    updated: await change(context, onlyStep(plan).data, { role }),
  }),
  undo: {
    reverse(plan, _, { role }) {
      const { target, diff } = onlyStep(plan);
      const input = { name: target.name, role: diff?.[0]?.from };
      return { tool: 'update_api_token_role', input, expect: { role } };
    },
  },
});

async function change(context: Context, id: string, columns: Partial<TokenRow>) {
  const store = await context.store();
  return store.write(async (writer) => {
    await writer.updateTable('tokens').set(columns).where('id', '=', id).execute();
    return describeToken(await findToken(writer, id));
  });
}
