import * as z from 'zod';
import { targetOfSite } from '../../../fleet/model.ts';
import { classicOnly, onSite } from '../../../products/network/site.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { judgeSite } from '../../findings/judge-site.ts';
import { findingsOf } from '../../findings/result.ts';
import { SiteReader } from '../../findings/source.ts';
import { network } from '../sources.ts';
import { SITE_CHECKS } from '../suites.ts';
import { DIAGRAMS } from './diagrams.ts';
import { topologyRows } from './rows.ts';

export const getSiteTopology = defineTool({
  ...onSite,
  ...classicOnly,
  name: 'get_site_topology',
  tier: 'read',
  oneTarget: true,
  description:
    "Show how a site's devices are wired together, as a tree with faults marked. It can also be drawn in Mermaid or Graphviz DOT.",
  tags: ['map', 'diagram', 'cabling', 'uplink', 'plugged into'],
  input: {
    diagram: z
      .enum(['mermaid', 'dot'])
      .optional()
      .describe('Also give it as a diagram in this language'),
  },
  async run({ diagram: language }, context) {
    const reader = new SiteReader(context.api, context.site);
    const [{ topology }, outcomes] = await Promise.all([
      reader.get(network),
      judgeSite(reader, SITE_CHECKS),
    ]);
    const target = targetOfSite(context.site);
    const { data, unchecked } = await findingsOf(context, SITE_CHECKS, [{ target, outcomes }]);
    // `data` leaves out the findings that someone has accepted.
    const faults = outcomes.flatMap(({ check, faults }) =>
      faults
        .filter(({ subject }) =>
          data.some((row) => row.check === check.id && row.subject === subject),
        )
        .map((fault) => ({ ...fault, check: check.id })),
    );
    const rows = topologyRows(topology, faults);
    return { ...listOf(rows), unchecked, ...(language && { diagram: DIAGRAMS[language](rows) }) };
  },
});
