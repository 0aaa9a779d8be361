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

/** For each row, the lines of the tree that lead to it. */
export function branchesOf(rows: TopologyRow[]): string[] {
  const hasLaterSibling = (index: number, depth: number) =>
    rows.slice(index + 1).find((row) => row.depth <= depth)?.depth === depth;
  return rows.map(({ depth }, index) =>
    Array.from({ length: depth }, (_, above) => {
      const [more, last] = above + 1 === depth ? ['├─ ', '└─ '] : ['│  ', '   '];
      return hasLaterSibling(index, above + 1) ? more : last;
    }).join(''),
  );
}

export const faultTone = ({ faults }: TopologyRow) =>
  faults.some(({ severity }) => severity === 'high') ? 'bad' : 'warn';

function tree(rows: TopologyRow[], screen: Screen): string {
  const branches = branchesOf(rows);
  const lineOf = (row: TopologyRow, index: number) => {
    const facts = [row.model, linkLabel(row)].filter(Boolean).join(', ');
    const marks = marksOf(row).map((mark) => `[${mark}]`);
    return [
      (branches[index] ?? '') + safe(row.name),
      paint('dim', safe(facts), screen),
      paint(faultTone(row), safe(marks.join(' ')), screen),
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
