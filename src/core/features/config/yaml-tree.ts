// Reads YAML into a tree that keeps each value's line, and each scalar's text as it was typed.
import {
  type Alias,
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseAllDocuments,
  visit,
} from 'yaml';
import { tidyText } from '../../platform/files/text.ts';
import { UnifiError } from '../../util/errors.ts';
import type { ConfigProblems } from './problems.ts';

/** Counted with aliases expanded, which is how a small file becomes a huge one. */
const MOST_VALUES = 1_000_000;
const DEEPEST = 32;
/** About one for each value or syntax error, either of which costs the parser a kilobyte. */
const PUNCTUATION = /[,[\]{}]|[-?:](?=\s)|^\.{3}/gm;

/** `source` is `file:line`. */
export type YamlNode = { source: string } & (
  | { kind: 'map'; entries: Map<string, YamlNode> }
  | { kind: 'list'; items: YamlNode[] }
  /** `value` is YAML's reading of `text`: a number, boolean or null where it is not quoted. */
  | { kind: 'scalar'; text: string; value: unknown }
);

export type YamlScalar = Extract<YamlNode, { kind: 'scalar' }>;

export const isEmpty = (node: YamlNode) => node.kind === 'scalar' && node.value === null;

/** The roots of every document in these files, by file name. */
export function readYaml(files: Record<string, string>, problems: ConfigProblems): YamlNode[] {
  let values = 0;
  return Object.entries(files).flatMap(([file, content]) => {
    const text = tidyText(content);
    if (hasTooMuchPunctuation(text)) throw tooLarge(file);
    const lineCounter = new LineCounter();
    const sourceAt = (offset = 0) => `${file}:${lineCounter.linePos(offset).line}`;

    function convert(given: unknown, aliases: AliasTargets, depth: number, at?: number): YamlNode {
      if (++values > MOST_VALUES || depth > DEEPEST) throw tooLarge(file);
      const node = isAlias(given) ? aliases.get(given) : given;
      const start = isMap(node) || isSeq(node) || isScalar(node) ? node.range?.[0] : undefined;
      const source = sourceAt(at ?? start);
      if (isAlias(given) && !node) problems.add(source, `No anchor is named ${given.source}.`);
      if (isSeq(node)) {
        const items = node.items.map((item) => convert(item, aliases, depth + 1));
        return { source, kind: 'list', items };
      }
      if (!isMap(node)) {
        const { value = null, source: typed = '' } = isScalar(node) ? node : {};
        return { source, kind: 'scalar', text: typeof value === 'string' ? value : typed, value };
      }

      const [entries, inherited] = [new Map<string, YamlNode>(), [] as YamlNode[]];
      for (const pair of node.items) {
        const key = convert(pair.key, aliases, depth + 1);
        const keyStart = isScalar(pair.key) ? pair.key.range?.[0] : undefined;
        const value = convert(pair.value, aliases, depth + 1, keyStart);
        if (key.kind !== 'scalar')
          problems.add(key.source, 'A key must be text. Put it in quotes.');
        else if (key.text === '<<')
          inherited.push(...(value.kind === 'list' ? value.items : [value]));
        else if (entries.has(key.text))
          problems.add(key.source, `${key.text} is given twice. Keep one.`);
        else entries.set(key.text, value);
      }
      for (const base of inherited) {
        if (base.kind !== 'map') problems.add(base.source, '<< takes a map, such as *anchor.');
        for (const [key, value] of base.kind === 'map' ? base.entries : []) {
          if (!entries.has(key)) entries.set(key, value);
        }
      }
      return { source, kind: 'map', entries };
    }

    // Keys are compared here as text, so that 007 and 7 are two names.
    const options = { lineCounter, uniqueKeys: false, prettyErrors: false, schema: 'core' };
    return [...parseAllDocuments(text, options)].flatMap((document) => {
      // What follows a syntax error is misread, so only the first is worth reporting.
      const [fault] = [...document.errors, ...document.warnings];
      if (!fault) return [convert(document.contents, aliasTargetsIn(document), 0)];
      // The parser's own message may quote the line, and the line may hold a secret.
      const kind = fault.code.toLowerCase().replaceAll('_', ' ');
      problems.add(
        sourceAt(fault.pos[0]),
        `This is not valid YAML (${kind}). Indent with spaces, and put quotes around a value that holds ": " or "\${".`,
      );
      return [];
    });
  });
}

function hasTooMuchPunctuation(text: string): boolean {
  const marks = new RegExp(PUNCTUATION);
  let count = 0;
  while (count <= MOST_VALUES && marks.test(text)) count++;
  return count > MOST_VALUES;
}

type AliasTargets = Map<Alias, Node | undefined>;

/** In one pass, since the library's own `resolve` walks the whole document for each use. */
function aliasTargetsIn(document: Document): AliasTargets {
  const anchors = new Map<string, Node>();
  const targets: AliasTargets = new Map();
  visit(document, {
    Node(_, node) {
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  return targets;
}

function tooLarge(file: string): UnifiError {
  return new UnifiError(
    'limit_exceeded',
    `${file} takes the configuration past ${MOST_VALUES} values or ${DEEPEST} levels.`,
    { hint: 'Look for an anchor that includes itself, or that is repeated very many times.' },
  );
}
