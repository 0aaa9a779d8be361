import { flag } from '../../../resources/edits.ts';
import { defineResource } from '../../../resources/resource.ts';
import { oneLine, secret } from '../../../tool/inputs.ts';
import { classicSchema } from '../classic-schema.ts';
import { text } from '../flags.ts';
import { onSite } from '../site.ts';

export const dynamicDns = defineResource({
  ...onSite,
  names: ['ddns_entry', 'ddns_entries'],
  nouns: ['dynamic DNS entry', 'dynamic DNS entries'],
  tags: ['DDNS', 'DynDNS', 'No-IP', 'DuckDNS', 'changing public address'],
  classic: { path: '/rest/dynamicdns' },
  section: 'ddns',
  naming: { names: ['host_name', 'service'] },
  secrets: ['x_password'],
  list: { description: "List the host names that a gateway keeps pointed at its WAN's address." },
  get: { description: 'Show one dynamic DNS entry.' },
  write: {
    classicSchema: () => classicSchema('dynamicdns'),
    flags: {
      name: flag(text('The host name to keep up to date'), 'host_name'),
      service: flag(
        text('The provider, such as dyndns, noip, cloudflare or custom'),
        (service) => ({
          service: service.toLowerCase(),
        }),
      ),
      login: flag(text('The user name at the provider'), 'login'),
      password: flag(secret('The password or token at the provider', oneLine.min(1)), 'x_password'),
      server: flag(text("The provider's update server, where it needs one"), 'server'),
      interface: flag(text('Whose address: wan (the default), wan2…'), (wan) => ({
        interface: wan.toLowerCase(),
      })),
    },
    defaults: { interface: 'wan' },
    required: ['host_name', 'service'],
    warnings: ({ before, after }) =>
      !before && !after?.x_password
        ? ['It has no password, which most providers need. Give one with --password-env.']
        : [],
    create: { description: "Keep a host name pointed at a gateway's WAN address." },
    update: { description: 'Change a dynamic DNS entry.' },
    remove: { description: 'Delete a dynamic DNS entry.' },
  },
});
