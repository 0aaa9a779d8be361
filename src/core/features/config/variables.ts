// Expands `${name}` and `${labels.name}`. Nothing else in a file is ever evaluated.
import type { Labels } from '../../util/values.ts';
import type { YamlNode } from './yaml-tree.ts';

const PLACEHOLDER = /\$(\$?)\{([^{}]*)\}/g;
const WHOLE_PLACEHOLDER = /^\$\{([^{}]*)\}$/;
const LONGEST_TEXT = 65_536;
/** Of one value, so that variables which repeat each other cannot multiply without end. */
const MOST_STEPS = 20_000;
const DEEPEST = 16;

export interface VariableScope {
  labels: Labels;
  vars: Map<string, YamlNode>;
}

/** Its message follows a file and line. */
export class ValueFault extends Error {}

export class UnsetVariable extends Error {
  readonly variable: string;

  constructor(variable: string) {
    super(`${variable} has no value.`);
    this.variable = variable;
  }
}

/** The names of the variables that a value, or a text, uses. */
export function variablesIn(node: YamlNode | string = ''): string[] {
  if (typeof node === 'string') {
    return [...node.matchAll(PLACEHOLDER)].map(([, , name = '']) => name.trim());
  }
  if (node.kind === 'scalar') return variablesIn(node.text);
  return (node.kind === 'list' ? node.items : [...node.entries.values()]).flatMap(variablesIn);
}

export const labelNamedBy = (variable: string) =>
  variable.startsWith('labels.') ? variable.slice('labels.'.length) : undefined;

export function expand(root: YamlNode, { labels, vars }: VariableScope): YamlNode {
  let steps = 0;

  function valueOf(name: string, depth: number): YamlNode {
    const label = labelNamedBy(name);
    const text = label && Object.hasOwn(labels, label) ? labels[label] : undefined;
    if (text !== undefined) return { source: root.source, kind: 'scalar', text, value: text };
    const value = vars.get(name);
    if (!value) throw new UnsetVariable(name);
    if (depth > DEEPEST) throw new ValueFault(`The variable ${name} refers to itself.`);
    return visit(value, depth + 1);
  }

  function visit(node: YamlNode, depth: number): YamlNode {
    if (++steps > MOST_STEPS) throw new ValueFault('Its variables expand to too much.');
    if (node.kind === 'list') return { ...node, items: node.items.map((one) => visit(one, depth)) };
    if (node.kind === 'map') {
      const entries = [...node.entries].map(([key, one]) => [key, visit(one, depth)] as const);
      return { ...node, entries: new Map(entries) };
    }
    const whole = WHOLE_PLACEHOLDER.exec(node.text)?.[1];
    if (whole !== undefined) return valueOf(whole.trim(), depth);
    if (!node.text.includes('${')) return node;
    let length = node.text.length;
    const text = node.text.replace(PLACEHOLDER, (all, escaped: string, name: string) => {
      if (escaped) return all.slice(1);
      const value = valueOf(name.trim(), depth);
      if (value.kind !== 'scalar')
        throw new ValueFault(`${name} is a ${value.kind}, so it cannot be part of a text.`);
      length += value.text.length;
      if (length > LONGEST_TEXT) throw new ValueFault('Its variables expand to too much.');
      return value.text;
    });
    return { ...node, text, value: text };
  }

  return visit(root, 0);
}
