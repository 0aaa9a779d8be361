import { toolCommand } from '../cli/command.ts';
import { enabled } from '../cli/resource-views.ts';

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
};
