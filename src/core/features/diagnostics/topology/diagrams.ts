// A topology in diagram languages. Nodes have generated ids, so a name only ever appears as an
// escaped label.
import { cleanName } from '../../../util/untrusted-text.ts';
import { linkLabel, marksOf, type TopologyRow } from './rows.ts';

function graphOf(rows: TopologyRow[]) {
  const ids = new Map(rows.map(({ mac }, index) => [mac, `d${index}`]));
  ids.delete(null);
  return rows.map((row, index) => {
    const marks = marksOf(row);
    return {
      id: `d${index}`,
      lines: [row.name, row.model, marks.join(', ')].flatMap((line) =>
        line ? cleanName(line) : [],
      ),
      isFaulty: marks.length > 0,
      parent: ids.get(row.uplink_mac),
      link: linkLabel(row),
    };
  });
}

/** Mermaid reads HTML, Markdown and its own directives inside a label, but not in entity codes. */
const mermaidText = (text: string) =>
  text.replace(/[^\p{L}\p{M}\p{N} .,/-]/gu, (character) => `#${character.codePointAt(0)};`);

function mermaid(rows: TopologyRow[]): string {
  const statements = graphOf(rows).flatMap(({ id, lines, isFaulty, parent, link }) => [
    `${id}["${lines.map(mermaidText).join('<br>')}"]${isFaulty ? ':::fault' : ''}`,
    ...(parent ? [`${parent} ---${link && `|"${mermaidText(link)}"|`} ${id}`] : []),
  ]);
  return ['flowchart TD', ...statements, 'classDef fault stroke:#c00,stroke-width:3px'].join(
    '\n  ',
  );
}

/** Graphviz expands backslash escapes and HTML entities inside a quoted label. */
const dotText = (text: string) => text.replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;');

function dot(rows: TopologyRow[]): string {
  const statements = graphOf(rows).flatMap(({ id, lines, isFaulty, parent, link }) => [
    `${id} [label="${lines.map(dotText).join('\\n')}"${isFaulty ? ', color=red, penwidth=3' : ''}];`,
    ...(parent ? [`${parent} -- ${id} [label="${dotText(link)}"];`] : []),
  ]);
  return `${['graph site {', 'node [shape=box];', ...statements].join('\n  ')}\n}`;
}

export const DIAGRAMS = { mermaid, dot };
