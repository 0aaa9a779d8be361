// Giving people access to a site of a self-hosted controller, and taking it away.
import * as z from 'zod';
import { titleOf } from '../../../fleet/model.ts';
import { notCovered } from '../../../fleet/resolve.ts';
import { compare } from '../../../resources/read-back.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { onlyStep, type Plan } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { classicCommand } from '../../../unifi/api-router.ts';
import type { ApiRequest } from '../../../unifi/api.ts';
import { choose, noSuch } from '../../../util/choose.ts';
import { invalid, UnifiError } from '../../../util/errors.ts';
import { compact } from '../../../util/lists.ts';
import type { JsonObject } from '../../../util/values.ts';
import { nameInput } from '../name-input.ts';
import { classicOnly, onSite, send, sending } from '../site.ts';
import { adminsAt, adminTitle, hasEmail, refuseOwnLogin, type SiteAdmin } from './site-admins.ts';

/** A role of null is no access. */
interface Access {
  email: string;
  role: string | null;
  previous_role: string | null;
  super_admin?: boolean;
}

interface AccessChange {
  request: ApiRequest;
  result: Access;
  /** As they were, if they had an account. */
  admin: SiteAdmin | undefined;
}

const role = z.enum(['admin', 'readonly']);
const who = z.string().trim().min(1).describe("The admin's email address, or name");

const common = {
  ...onSite,
  ...classicOnly,
  // Whoever may make admins may do all that an admin can.
  tier: 'destructive',
  apply: (plan: Plan<AccessChange>, context: SiteContext) => send(plan, context),
  async verify(plan: Plan<AccessChange>, context: SiteContext, { email, role }: Access) {
    const { admin } = onlyStep(plan).data;
    const admins = await adminsAt(context);
    const now = admins.find((one) => (admin ? one.id === admin.id : hasEmail(one, email)));
    return compare({ role: now?.role ?? 'none' }, { role: role ?? 'none' });
  },
} as const;

function accessStep(summary: string, data: AccessChange) {
  const { email, role, previous_role } = data.result;
  return {
    ...sending(summary, email, data.request, data),
    diff: [{ field: 'role', from: previous_role, to: role }],
    before: { role: previous_role },
    // The first site's invitation creates the account, which the other sites are then granted to.
    consoleObjects: [`admin ${email.toLowerCase()}`],
  };
}

/** Admins of other sites are never suggested, since those may be other customers'. */
async function findAdmin(context: SiteContext, query: string): Promise<SiteAdmin> {
  const admins = (await adminsAt(context)).filter((admin) => admin.role !== null);
  const exact = admins.find((admin) => hasEmail(admin, query));
  if (exact) return exact;
  // `choose` ignores punctuation, which tells one address from another.
  if (query.includes('@')) throw noSuch('admin', query, admins.map(adminTitle), titleOf(context));
  return choose(admins, query, { kind: 'admin', where: titleOf(context) });
}

export const inviteAdmin = defineTool({
  ...common,
  name: 'invite_admin',
  description:
    'Give a person access to a site on a self-hosted controller. Someone with no account there is sent an invitation by email.',
  tags: ['add', 'administrator', 'account', 'grant', 'new colleague'],
  input: {
    email: z.email().describe('Their email address'),
    role: role.default('readonly').describe('What they may do on the site'),
    name: nameInput.optional().describe("A new account's name (default: the address)"),
    permissions: z
      .array(z.string())
      .default([])
      .describe('Further rights: API_DEVICE_ADOPT, API_DEVICE_RESTART'),
  },
  async plan({ email, role, name = email, permissions }, context): Promise<Plan<AccessChange>> {
    const { site } = context;
    const admin = (await adminsAt(context)).find((one) => hasEmail(one, email));
    const result = { email, role, previous_role: admin?.role ?? null };
    if (admin?.role === role) return { steps: [], unchanged: result };
    if (admin?.role) {
      throw invalid(
        `${email} already has the role ${admin.role} on ${site.name}.`,
        'Change it with `unifi admin set-role`.',
      );
    }
    const access = { role, permissions };
    const request = admin
      ? classicCommand(site, 'sitemgr', 'grant-admin', { admin: admin.id, ...access })
      : classicCommand(site, 'sitemgr', 'invite-admin', { name, email, for_sso: false, ...access });
    return {
      // One summary for both, so that a rollout sees the same change once the account exists.
      steps: [accessStep(`Give ${email} access`, { request, result, admin })],
      warnings: compact(!admin && `${email} has no account, and is sent an invitation by email.`),
    };
  },
  apply: (plan, context) =>
    send(plan, context).catch((error: unknown) => {
      if (!(error instanceof UnifiError) || !error.message.includes('SmtpNotEnabled')) throw error;
      throw new UnifiError(error.code, error.message, {
        hint: 'The controller cannot send mail. Give it a mail server (the setting super_smtp) first.',
        status: error.status,
      });
    }),
  undo: {
    reverse(plan) {
      const { email, role } = onlyStep(plan).data.result;
      return { tool: 'remove_admin', input: { email }, image: {}, expect: { role } };
    },
  },
});

export const setAdminRole = defineTool({
  ...common,
  name: 'set_admin_role',
  revokesAccess: true,
  description: 'Change what an admin may do on one site of a self-hosted controller.',
  tags: ['administrator', 'permissions', 'read-only', 'promote', 'demote'],
  input: { email: who, role: role.describe('Their new role') },
  async plan({ email: query, role }, context): Promise<Plan<AccessChange>> {
    const admin = await findAdmin(context, query);
    const result = { email: adminTitle(admin), role, previous_role: admin.role };
    if (admin.role === role) return { steps: [], unchanged: result };
    refuseOwnLogin(admin, context);
    if (admin.isSuper) throw superAdmin(admin, "Change that in Network's own interface.");
    const { id, name, email, permissions } = admin;
    const fields = { admin: id, name, email: email ?? undefined, role, permissions };
    const request = classicCommand(context.site, 'sitemgr', 'update-admin', fields);
    return {
      steps: [accessStep(`Change the role of ${result.email}`, { request, result, admin })],
    };
  },
  undo: {
    reverse(plan) {
      const { email, role, previous_role } = onlyStep(plan).data.result;
      return { tool: 'set_admin_role', input: { email, role: previous_role }, expect: { role } };
    },
  },
});

const superAdmin = (admin: SiteAdmin, hint: string) =>
  new UnifiError('conflict', `${adminTitle(admin)} is a super admin, of every site.`, { hint });

async function planRemoval(admin: SiteAdmin, context: SiteContext): Promise<Plan<AccessChange>> {
  refuseOwnLogin(admin, context);
  if (admin.isSuper && !(await context.fleet()).coversConsole(context.console)) {
    throw notCovered({ controller: context.controller });
  }
  const email = adminTitle(admin);
  const command = admin.isSuper ? 'revoke-super-admin' : 'revoke-admin';
  const request = classicCommand(context.site, 'sitemgr', command, { admin: admin.id });
  const result = { email, role: null, previous_role: admin.role, super_admin: admin.isSuper };
  return {
    steps: [accessStep(`Remove the admin ${email}`, { request, result, admin })],
    warnings: compact(
      admin.isSuper && `This removes ${email} from every site of the controller.`,
      !admin.isSuper &&
        !admin.hasOtherSites &&
        `It is the only site of ${email}, so the controller may delete the account.`,
    ),
  };
}

export const removeAdmin = defineTool({
  ...common,
  name: 'remove_admin',
  revokesAccess: true,
  description: "Take away an admin's access to a site on a self-hosted controller.",
  tags: ['administrator', 'revoke', 'leaver', 'offboard', 'account'],
  input: {
    email: who,
    super_admin: z.boolean().optional().describe('Remove a super admin too, from every site'),
  },
  async plan({ email, super_admin }, context) {
    const admin = await findAdmin(context, email);
    if (admin.isSuper && !super_admin) {
      throw superAdmin(admin, 'Add --super-admin to remove them from the whole controller.');
    }
    return planRemoval(admin, context);
  },
  undo: {
    reverse(plan) {
      const { email, name, role, permissions, isSuper } = onlyStep(plan).data.admin ?? {};
      if (isSuper) return "A super admin can only be made again in Network's own interface.";
      if (!email) return 'The admin had no email address to send a new invitation to.';
      return { tool: 'invite_admin', input: { email, name: name ?? email, role, permissions } };
    },
    // This undoes an invitation, which may never have been made.
    async restore({ email }: JsonObject, _: unknown, context: SiteContext) {
      const admin = (await adminsAt(context)).find((one) => hasEmail(one, String(email)));
      if (admin?.isSuper) throw superAdmin(admin, 'Use `unifi admin remove --super-admin`.');
      return admin?.role ? planRemoval(admin, context) : { steps: [] };
    },
  },
});
