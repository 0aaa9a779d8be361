// The applications and countries that firewall policies can match.
import { defineResource } from '../../../resources/resource.ts';
import { onConsole } from '../modules.ts';

export const dpiCategories = defineResource({
  ...onConsole,
  names: ['dpi_application_category', 'dpi_application_categories'],
  nouns: ['DPI category', 'DPI categories'],
  tags: ['deep packet inspection', 'traffic identification'],
  integration: { path: '/dpi/categories', since: '10', filterSince: '10' },
  list: { description: 'List the categories of application that DPI recognises.' },
});

export const dpiApplications = defineResource({
  ...onConsole,
  names: ['dpi_application', 'dpi_applications'],
  nouns: ['DPI application', 'DPI applications'],
  tags: ['deep packet inspection', 'traffic identification', 'apps'],
  integration: { path: '/dpi/applications', since: '10', filterSince: '10' },
  list: { description: 'List the applications that DPI recognises.' },
});

export const countries = defineResource({
  ...onConsole,
  names: ['country', 'countries'],
  nouns: ['country', 'countries'],
  tags: ['region', 'geo', 'ISO code'],
  integration: { path: '/countries', since: '10', filterSince: '10' },
  list: { description: 'List the country codes that firewall policies can match.' },
});
