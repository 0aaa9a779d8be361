// The secrets that configuration files can name, as far as that is known without their sites.
import { posix } from 'node:path';
import { ConfigProblems } from '../../core/features/config/problems.ts';
import { SECRET_REFERENCE } from '../../core/features/config/values.ts';
import {
  expand,
  UnsetVariable,
  ValueFault,
  type VariableScope,
} from '../../core/features/config/variables.ts';
import { readYaml, type YamlNode, type YamlScalar } from '../../core/features/config/yaml-tree.ts';
import { invalid } from '../../core/util/errors.ts';

/** Stands for a label's value. No path or name of an environment variable can hold it. */
export const ANY_LABEL = '\0';
const LABEL = 'labels.';
const MOST_EXPANSIONS = 200_000;

type Vars = VariableScope['vars'];

const entriesOf = (node: YamlNode | undefined): Vars =>
  node?.kind === 'map' ? node.entries : new Map<string, YamlNode>();

function scalarsIn(node: YamlNode): YamlScalar[] {
  if (node.kind === 'scalar') return [node];
  return (node.kind === 'list' ? node.items : [...node.entries.values()]).flatMap(scalarsIn);
}

const isReference = ({ text }: YamlScalar) => SECRET_REFERENCE.test(text);

/** Each reference with every value that the files give its variables, and `ANY_LABEL` for a label. */
export function referencesIn(files: Record<string, string>): Set<string> {
  const references = new Set<string>();
  if (!Object.values(files).some((text) => /env:|file:/.test(text))) return references;
  const documents = readYaml(files, new ConfigProblems()).map(entriesOf);
  const choices = choicesOf(documents);
  const varsHoldReferences = documents.some((parts) =>
    [...entriesOf(parts.get('vars')).values()].flatMap(scalarsIn).some(isReference),
  );
  const written = documents
    .flatMap((parts) => [...parts])
    .filter(([key]) => key !== 'select' && key !== 'vars' && !key.startsWith('x-'))
    .flatMap(([, node]) => scalarsIn(node))
    .filter((one) => isReference(one) || (varsHoldReferences && one.text.startsWith('${')));
  for (const scalar of new Map(written.map((one) => [one.text, one])).values()) {
    for (const { text } of expansionsOf(scalar, choices).flatMap(scalarsIn).filter(isReference)) {
      refuseBareLabel(text, scalar);
      references.add(text);
    }
  }
  return references;
}

/** For each variable, the ways to give it a value. */
function choicesOf(documents: Map<string, YamlNode>[]): Map<string, Vars[]> {
  const choices = new Map<string, Vars[]>();
  for (const parts of documents) {
    const vars = entriesOf(parts.get('vars'));
    // Nothing overrides a document that names its sites, so its variables hold together.
    const namesSites = entriesOf(parts.get('select')).has('sites');
    for (const [name, value] of vars) {
      const ways = choices.get(name) ?? [];
      ways.push(namesSites ? vars : new Map([[name, value]]));
      choices.set(name, ways);
    }
  }
  return choices;
}

function expansionsOf(scalar: YamlScalar, choices: Map<string, Vars[]>): YamlNode[] {
  const expansions: YamlNode[] = [];
  const scopes: VariableScope[] = [{ labels: {}, vars: new Map() }];
  for (const { labels, vars } of scopes) {
    try {
      expansions.push(expand(scalar, { labels, vars }));
    } catch (fault) {
      // The tool reports a fault in the files, with its line.
      if (fault instanceof ValueFault) continue;
      if (!(fault instanceof UnsetVariable)) throw fault;
      const { variable } = fault;
      const label = variable.startsWith(LABEL) && variable.slice(LABEL.length);
      if (label) scopes.push({ labels: { ...labels, [label]: ANY_LABEL }, vars });
      for (const more of choices.get(variable) ?? []) {
        scopes.push({ labels, vars: new Map([...more, ...vars]) });
      }
    }
    if (scopes.length > MOST_EXPANSIONS) {
      throw invalid(
        `${scalar.source}: ${scalar.text} could name too many secrets.`,
        'Use fewer variables in it.',
      );
    }
  }
  return expansions;
}

/** It would match the whole environment, or every file beside the configuration. */
function refuseBareLabel(reference: string, { source, text }: YamlScalar): void {
  const name = reference.slice(reference.indexOf(':') + 1);
  if (!name.includes(ANY_LABEL) || /[\p{L}\p{N}]/u.test(posix.normalize(name))) return;
  throw invalid(
    `${source}: ${text} leaves the whole name of a secret to a label, so it could be any.`,
    'Give part of the name, as in env:PSK_${labels.number} or file:keys/${labels.number}.',
  );
}

/** Whether some values of the labels in `pattern` make it `name`. */
export function canBecome(pattern: string, name: string): boolean {
  const [first = '', ...parts] = pattern.split(ANY_LABEL);
  const last = parts.pop();
  if (last === undefined) return name === first;
  let position = first.length;
  for (const part of parts) {
    const start = name.indexOf(part, position + 1);
    if (start < 0) return false;
    position = start + part.length;
  }
  return name.startsWith(first) && name.endsWith(last) && name.length - last.length > position;
}
