// How a terminal shows a site's wiring: as a tree, or as the diagram that was asked for.
import { paint } from '../../cli/render/paint.ts';
import { safe, safeLines } from '../../cli/render/safe.ts';
import type { Screen, View } from '../../cli/render/view.ts';
import {
  linkLabel,
  marksOf,
  type TopologyRow,
} from '../../core/features/diagnostics/topology/rows.ts';

interface SiteTopology {
  data: TopologyRow[];
  unchecked: unknown[];
  diagram?: string;
}

function tree(rows: TopologyRow[], screen: Screen): string {
  const hasLaterSibling = (index: number, depth: number) =>
    rows.slice(index + 1).find((row) => row.depth <= depth)?.depth === depth;
  const branches = (index: number, depth: number) =>
    Array.from({ length: depth }, (_, above) => {
      const [more, last] = above + 1 === depth ? ['├─ ', '└─ '] : ['│  ', '   '];
      return hasLaterSibling(index, above + 1) ? more : last;
    }).join('');
  const lineOf = (row: TopologyRow, index: number) => {
    const facts = [row.model, linkLabel(row)].filter(Boolean).join(', ');
    const marks = marksOf(row).map((mark) => `[${mark}]`);
    const tone = row.faults.some(({ severity }) => severity === 'high') ? 'bad' : 'warn';
    return [
      branches(index, row.depth) + safe(row.name),
      paint('dim', safe(facts), screen),
      paint(tone, safe(marks.join(' ')), screen),
    ]
      .filter(Boolean)
      .join('  ');
  };
  return rows.map(lineOf).join('\n');
}

export const topologyView: View<SiteTopology, TopologyRow> = {
  text: ({ data, diagram }, screen) => (diagram ? safeLines(diagram) : tree(data, screen)),
  empty: 'No devices.',
  summary: ({ data, unchecked, diagram }) =>
    !diagram && (unchecked.length > 0 || data.some(({ faults }) => faults.length > 0))
      ? 'For the evidence, the fixes and anything unchecked, run `unifi site diagnose`.'
      : undefined,
};
