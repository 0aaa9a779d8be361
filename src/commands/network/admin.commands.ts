import { toolCommand } from '../../cli/command.ts';
import type { listAdmins } from '../../core/products/network/sites/admins.tools.ts';

export const topics = { admin: 'See and change who can sign in to a console' };

export default {
  'admin list': toolCommand<typeof listAdmins>({
    tool: 'list_admins',
    examples: [['List them, with their roles', 'admin list --controller hosted']],
    view: {
      empty: 'No admins.',
      columns: [
        'name',
        { header: 'EMAIL', value: ({ email }) => email, optional: true },
        {
          header: 'ROLES',
          value: ({ super_admin, roles }) =>
            super_admin ? 'super admin' : roles.map(({ site, role }) => `${site}: ${role}`),
          wrap: true,
        },
      ],
    },
  }),
};
