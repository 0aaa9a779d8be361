import { toolCommand } from '../../cli/command.ts';
import { enabled, reversible } from '../resource-views.ts';

export const topics = { dns: "Work with a gateway's DNS records" };

export default {
  'dns list': toolCommand({
    tool: 'list_dns_policies',
    examples: [['List the records', 'dns list --site "Harbour Dental"']],
    view: {
      empty: 'No DNS records.',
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
    },
  }),
  'dns get': toolCommand({
    tool: 'get_dns_policy',
    args: ['policy_id'],
    examples: [['Look one up', 'dns get nas.office.example --site "Harbour Dental"']],
  }),
  'dns create': toolCommand({
    tool: 'create_dns_policy',
    args: ['domain', 'value'],
    examples: [
      ['Name an address', 'dns create printer.office.example 10.20.0.9 --site "Harbour Dental"'],
      [
        'Add an alias',
        'dns create wiki.office.example nas.office.example --type CNAME --site "Harbour Dental"',
      ],
    ],
    view: reversible('Created the DNS record {domain}.'),
  }),
  'dns update': toolCommand({
    tool: 'update_dns_policy',
    args: ['policy_id'],
    examples: [
      [
        'Point it elsewhere',
        'dns update nas.office.example --value 10.20.0.7 --site "Harbour Dental"',
      ],
    ],
    view: reversible('Updated the DNS record {domain}.'),
  }),
  'dns delete': toolCommand({
    tool: 'delete_dns_policy',
    args: ['policy_id'],
    examples: [['Delete one', 'dns delete files.office.example --site "Harbour Dental"']],
    view: reversible('Deleted the DNS record {name}.'),
  }),
};
