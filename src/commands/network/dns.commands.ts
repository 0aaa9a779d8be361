import { dnsPolicies } from '../../core/products/network/dns/dns.resource.ts';
import { resourceCommands } from '../resource-commands.ts';
import { enabled } from '../resource-views.ts';

export const topics = { dns: "Work with a gateway's DNS records" };

export default resourceCommands(dnsPolicies, 'dns', {
  columns: [
    'domain',
    'type',
    {
      header: 'VALUE',
      value: (row) =>
        row.ipv4Address ??
        row.ipv6Address ??
        row.targetDomain ??
        row.mailServerDomain ??
        row.serverDomain ??
        row.ipAddress ??
        row.text,
    },
    enabled,
  ],
  list: [['List the records', 'dns list --site "Harbour Dental"']],
  get: [['Look one up', 'dns get nas.office.example --site "Harbour Dental"']],
  create: {
    args: ['domain', 'value'],
    examples: [
      ['Name an address', 'dns create printer.office.example 10.20.0.9 --site "Harbour Dental"'],
      [
        'Add an alias',
        'dns create wiki.office.example nas.office.example --type CNAME --site "Harbour Dental"',
      ],
    ],
  },
  update: [
    [
      'Point it elsewhere',
      'dns update nas.office.example --value 10.20.0.7 --site "Harbour Dental"',
    ],
  ],
  delete: [['Delete one', 'dns delete files.office.example --site "Harbour Dental"']],
});
