import { siteLabels } from '../../fleet/labels.ts';
import { consoleName, type Site, siteIdOf } from '../../fleet/model.ts';
import { window } from '../../pipeline/inputs.ts';
import { defineTool, listOf } from '../../pipeline/tool.ts';

export const listSites = defineTool({
  name: 'list_sites',
  aliases: ['list_integration_sites'],
  module: 'sites',
  tier: 'read',
  description: "List a controller's sites, with their ids and labels.",
  tags: ['customers', 'locations'],
  target: 'controller',
  input: window,
  async run({ offset = 0, limit }, context) {
    const sites = await context.sites();
    const rows = sites.slice(offset, limit && offset + limit).map(siteRow);
    return { offset, limit: limit ?? null, totalCount: sites.length, ...listOf(rows) };
  },
});

function siteRow(site: Site) {
  return {
    id: siteIdOf(site),
    internalReference: site.shortName,
    name: site.name,
    console: consoleName(site.console),
    labels: siteLabels(site),
  };
}
