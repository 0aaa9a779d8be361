// A console's admins, and the commands with which a self-hosted controller changes them.
import { randomBytes } from 'node:crypto';
import { seconds } from '../../state/facts.ts';
import { slot } from '../../state/slot.ts';
import type { Console, Site } from '../../state/types.ts';
import type { Commands, Order } from './command.ts';
import { refusal } from './config/collection.ts';

const roleAt = (site: Site, role: unknown, permissions: unknown = []) => ({
  site_id: site.legacyId,
  site_name: site.shortName,
  site_desc: site.name,
  role,
  permissions,
});

/** As the classic API lists them. */
export const adminsOf = slot('admins', (console: Console, random) =>
  [
    { name: console.username, role: 'admin' },
    { name: 'helpdesk', role: 'readonly' },
  ].map(({ name, role }) => ({
    _id: random.hex(24),
    name,
    email: `${name}@msp.example`,
    is_super: role === 'admin',
    time_created: seconds(console.createdAt) - random.integer(30, 900) * 86_400,
    x_shadow: `$6$sim-shadow-${random.hex(24)}`,
    roles: console.sites.map((site) => roleAt(site, role)),
  })),
);

type Admin = ReturnType<typeof adminsOf>[number];

function adminIn({ console, fields }: Order): Admin {
  const admin = adminsOf(console).find(({ _id }) => _id === fields.admin);
  if (!admin) throw refusal('IdInvalid');
  return admin;
}

function grant(admin: Admin, { site, fields: { role, permissions } }: Order): void {
  if (role !== 'admin' && role !== 'readonly') throw refusal('InvalidPayload');
  const at = admin.roles.findIndex(({ site_id }) => site_id === site.legacyId);
  admin.roles[at < 0 ? admin.roles.length : at] = roleAt(site, role, permissions);
}

function deleteAccount(console: Console, admin: Admin): void {
  if (admin.name === console.username) throw refusal('CannotRevokeSelf');
  adminsOf(console).splice(adminsOf(console).indexOf(admin), 1);
}

export const adminCommands: Commands = {
  'invite-admin'(order) {
    const { name, email } = order.fields;
    if (order.faults.noMail) throw refusal('SmtpNotEnabled');
    if (typeof name !== 'string' || typeof email !== 'string') throw refusal('InvalidPayload');
    const admins = adminsOf(order.console);
    const known = admins.find((one) => one.email === email);
    const admin = known ?? {
      _id: randomBytes(12).toString('hex'),
      name,
      email,
      is_super: false,
      time_created: seconds(Date.now()),
      x_shadow: '',
      roles: [],
    };
    grant(admin, order);
    if (!known) admins.push(admin);
  },
  'grant-admin': (order) => grant(adminIn(order), order),
  'update-admin': (order) => grant(adminIn(order), order),
  'revoke-admin'(order) {
    const admin = adminIn(order);
    if (admin.is_super) throw refusal('InvalidTarget');
    admin.roles = admin.roles.filter(({ site_id }) => site_id !== order.site.legacyId);
    if (admin.roles.length === 0) deleteAccount(order.console, admin);
  },
  'revoke-super-admin': (order) => deleteAccount(order.console, adminIn(order)),
};
