import { defineTool, listOf } from '../../../tool/tool.ts';
import { consoleAdmins } from '../../../unifi/extras.ts';
import { classicOnly, onConsole, requireClassic } from '../site.ts';

export const listAdmins = defineTool({
  ...onConsole,
  name: 'list_admins',
  tier: 'read',
  description: "List one console's Network admins, with the role of each on each site.",
  tags: ['administrators', 'accounts', 'logins', 'permissions'],
  ...classicOnly,
  input: {},
  async run(_, context) {
    await requireClassic(context, 'listing admins');
    const admins = await consoleAdmins(context.api);
    return listOf(
      admins.map(({ name, email, everywhere, roles }) => ({
        name,
        email,
        super_admin: everywhere,
        roles: roles.map(({ siteName, shortName, role }) => ({
          site: siteName ?? shortName,
          role,
        })),
      })),
    );
  },
});
