// Switch stacks and link aggregation, which can only be read.
import { defineResource } from '../../../resources/resource.ts';
import { onSite } from '../modules.ts';

export const switchStacks = defineResource({
  ...onSite,
  names: ['switch_stack', 'switch_stacks'],
  nouns: ['switch stack', 'switch stacks'],
  tags: ['stacking', 'switching'],
  argument: 'stack_id',
  references: { deviceId: 'devices' },
  integration: { path: '/switching/switch-stacks', since: '10.2.78', filterSince: '10.2.78' },
  list: { description: "List a site's switch stacks." },
  get: { description: 'Show one switch stack, with its members and link aggregation groups.' },
});

export const mcLagDomains = defineResource({
  ...onSite,
  names: ['mc_lag_domain', 'mc_lag_domains'],
  nouns: ['MC-LAG domain', 'MC-LAG domains'],
  tags: ['multi-chassis', 'MLAG', 'switching'],
  argument: 'domain_id',
  references: { deviceId: 'devices' },
  integration: { path: '/switching/mc-lag-domains', since: '10.2.78', filterSince: '10.2.78' },
  list: { description: "List a site's multi-chassis link aggregation domains." },
  get: { description: 'Show one MC-LAG domain, with its peer switches.' },
});

export const lags = defineResource({
  ...onSite,
  names: ['lag', 'lags'],
  nouns: ['link aggregation group', 'link aggregation groups'],
  tags: ['LACP', 'bond', 'port channel', 'switching'],
  naming: { names: [] },
  references: {
    deviceId: 'devices',
    switchStackId: 'switch_stacks',
    mcLagDomainId: 'mc_lag_domains',
  },
  integration: { path: '/switching/lags', since: '10.2.78', filterSince: '10.2.78' },
  list: { description: "List a site's link aggregation groups (LAGs)." },
  get: { description: 'Show one link aggregation group, with its member ports.' },
});
