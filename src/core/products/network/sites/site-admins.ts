// A controller's admins, each with what they may do on one site.
import type { SiteContext } from '../../../tool/context.ts';
import { boolean, objects, text, texts } from '../../../unifi/decode/fields.ts';
import { invalid } from '../../../util/errors.ts';
import { requireSelfHosted } from './self-hosted.ts';

/** `role` is null for one who has no access to the site. The rows' password hashes stay here. */
export async function adminsAt(context: SiteContext) {
  await requireSelfHosted(context, 'admins');
  const rows = await context.api.classic.rows({ path: '/api/stat/admin' });
  return rows.map((row) => {
    const roles = objects(row.roles);
    const here = roles.find(({ site_name }) => site_name === context.site.shortName);
    const isSuper = boolean(row.is_super) === true;
    return {
      id: text(row._id),
      name: text(row.name),
      email: text(row.email),
      isSuper,
      role: isSuper ? 'admin' : text(here?.role),
      permissions: texts(here?.permissions),
      hasOtherSites: roles.some((role) => role !== here),
    };
  });
}

export type SiteAdmin = Awaited<ReturnType<typeof adminsAt>>[number];

export const adminTitle = ({ email, name }: SiteAdmin) => email ?? name ?? '(unnamed)';

export const hasEmail = (admin: SiteAdmin, email: string) =>
  admin.email?.toLowerCase() === email.toLowerCase();

export function refuseOwnLogin(admin: SiteAdmin, { controller }: SiteContext): void {
  const login = controller.username?.toLowerCase();
  if (![admin.name, admin.email].some((one) => one && one.toLowerCase() === login)) return;
  throw invalid(
    `${adminTitle(admin)} is the login that is stored for ${controller.name}.`,
    `Store another first, with \`unifi controller update ${controller.name}\`.`,
  );
}
