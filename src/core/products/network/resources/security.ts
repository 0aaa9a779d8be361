// The firewall, the switches' access lists, and the vocabularies that their rules draw on.
import type { Resource } from '../../../resources/resource.ts';
import {
  classicFirewallGroup,
  trafficListAsClassic,
} from '../../../unifi/decode/classic-groups.ts';
import { integrationPolicy } from '../../../unifi/decode/integration-settings.ts';
import { onConsole, onSite } from './common.ts';
import { networks } from './connectivity.ts';

export const firewallZones: Resource = {
  ...onSite,
  names: ['firewall_zone', 'firewall_zones'],
  nouns: ['firewall zone', 'firewall zones'],
  path: '/firewall/zones',
  needs: { integration: '10' },
  tags: ['zone-based', 'DMZ', 'segmentation'],
  argument: 'zone_id',
  list: {
    description: "List a site's firewall zones and the networks in each.",
    filter: '10',
    named: { network_names: ['networkIds', networks] },
  },
  get: { description: 'Show one firewall zone.' },
};

export const firewallPolicies: Resource = {
  ...onSite,
  names: ['firewall_policy', 'firewall_policies'],
  nouns: ['firewall policy', 'firewall policies'],
  path: '/firewall/policies',
  needs: { integration: '10.1.68' },
  tags: ['firewall rule', 'allow', 'deny', 'traffic'],
  fields: ['id', 'name', 'enabled', 'action.type', 'source_zone', 'destination_zone', 'index'],
  argument: 'policy_id',
  list: {
    description: "List a site's firewall policies, with the zones that each lies between.",
    filter: '10.1.68',
    named: {
      source_zone: ['source.zoneId', firewallZones],
      destination_zone: ['destination.zoneId', firewallZones],
    },
  },
  get: { description: 'Show one firewall policy, with all that it matches.' },
  decode: integrationPolicy,
};

export const trafficLists: Resource = {
  ...onSite,
  names: ['traffic_matching_list', 'traffic_matching_lists'],
  nouns: ['traffic matching list', 'traffic matching lists'],
  path: '/traffic-matching-lists',
  needs: { integration: '10' },
  tags: ['firewall group', 'address group', 'port group', 'IP list'],
  argument: 'list_id',
  list: {
    description: "List a site's named lists of ports or addresses, which firewall policies use.",
    filter: '10',
  },
  get: { description: 'Show one list of ports or addresses.' },
  classic: { path: '/rest/firewallgroup', show: classicFirewallGroup, store: trafficListAsClassic },
};

export const aclRules: Resource = {
  ...onSite,
  names: ['acl_rule', 'acl_rules'],
  nouns: ['ACL rule', 'ACL rules'],
  path: '/acl-rules',
  needs: { integration: '10' },
  tags: ['access control list', 'switch', 'isolation'],
  fields: ['id', 'name', 'enabled', 'type', 'action', 'index'],
  argument: 'rule_id',
  list: {
    description: "List the access control rules that a site's switches apply.",
    filter: '10',
  },
  get: { description: 'Show one ACL rule, with all that it matches.' },
};

export const dpiCategories: Resource = {
  ...onConsole,
  names: ['dpi_application_category', 'dpi_application_categories'],
  nouns: ['DPI category', 'DPI categories'],
  path: '/dpi/categories',
  needs: { integration: '10' },
  tags: ['deep packet inspection', 'traffic identification'],
  list: { description: 'List the categories of application that DPI recognises.', filter: '10' },
};

export const dpiApplications: Resource = {
  ...onConsole,
  names: ['dpi_application', 'dpi_applications'],
  nouns: ['DPI application', 'DPI applications'],
  path: '/dpi/applications',
  needs: { integration: '10' },
  tags: ['deep packet inspection', 'traffic identification', 'apps'],
  list: { description: 'List the applications that DPI recognises.', filter: '10' },
};

export const countries: Resource = {
  ...onConsole,
  names: ['country', 'countries'],
  nouns: ['country', 'countries'],
  path: '/countries',
  needs: { integration: '10' },
  tags: ['region', 'geo', 'ISO code'],
  list: { description: 'List the country codes that firewall policies can match.', filter: '10' },
};
