// Turns an entry as it was typed into one for a site: variables expanded, values typed and checked.
import { UnifiError } from '../../util/errors.ts';
import type { JsonObject } from '../../util/values.ts';
import type { WrittenEntry } from './documents.ts';
import { withoutSecretReferences } from './entry-diff.ts';
import { keyText } from './key-text.ts';
import { type ConfigEntry, isSecretReference } from './model.ts';
import { suggestion } from './problems.ts';
import { type ConfigSection, withEntry } from './sections.ts';
import { asBoolean, fieldValue, flagValue } from './values.ts';
import { expand, UnsetVariable, ValueFault, type VariableScope } from './variables.ts';
import { isEmpty, type YamlNode } from './yaml-tree.ts';

export interface KeyedEntry extends ConfigEntry {
  /** The same in every layer that means this object. */
  identity: string;
  sources: Record<string, string>;
}

/** Told of each fault. The entry then goes without that key. */
export type FaultReporter = (source: string, key: string, fault: Error) => void;

/** Undefined where a fault leaves it unclear which object is meant. */
export function interpret(
  { section, name, device, keys, source }: WrittenEntry,
  scope: VariableScope,
  report: FaultReporter,
): KeyedEntry | undefined {
  let faults = 0;
  function attempt<Value>(key: string, node: YamlNode, read: (expanded: YamlNode) => Value) {
    try {
      return read(expand(node, scope));
    } catch (fault) {
      const isOurs = [ValueFault, UnsetVariable, UnifiError].some((kind) => fault instanceof kind);
      if (!isOurs) throw fault;
      report(node.source, key, fault as Error);
      faults += 1;
      return undefined;
    }
  }
  const scalar = (text: string): YamlNode => ({ source, kind: 'scalar', text, value: text });
  const { nameFlag = 'name', layout } = section;
  const nameNode = name === undefined ? keys.get(nameFlag) : scalar(name);
  if (!nameNode) report(source, nameFlag, new ValueFault('Each entry of this list needs one.'));
  const ownName = nameNode && attempt(nameFlag, nameNode, textOf);
  const ownDevice = device === undefined ? undefined : attempt('device', scalar(device), textOf);
  if (faults > 0 || ownName === undefined) return undefined;

  const sources: Record<string, string> = { '': source };
  const entry: ConfigEntry = { name: ownName, flags: {}, fields: {}, sources };
  if (ownDevice !== undefined) entry.device = ownDevice;
  const setField = (path: string, node: YamlNode) => {
    entry.fields = { ...entry.fields, [path]: fieldValue(section.schemaOf(ownName), path, node) };
  };

  for (const [key, node] of keys) {
    if (layout === 'list' && key === nameFlag) continue;
    sources[key] = node.source;
    if (key !== 'fields') {
      attempt(key, node, (value) => readKey(section, entry, key, value, setField));
    } else if (node.kind === 'map') {
      for (const [path, inner] of leavesOf(node.entries)) {
        sources[path] = inner.source;
        attempt(path, inner, (value) => setField(path, value));
      }
    } else if (!isEmpty(node)) {
      report(node.source, key, new ValueFault('It must be a map of "path: value" lines.'));
    }
  }
  if (layout === 'list' && faults > 0) return undefined;
  const identity = attempt(ownName, scalar(''), () => identityOf(section, entry));
  return identity === undefined ? undefined : { ...entry, identity, sources };
}

function textOf(node: YamlNode): string {
  if (node.kind === 'scalar' && node.text !== '') return node.text;
  throw new ValueFault('It must be text.');
}

/** A nested map sets only the fields that it names, as dotted paths would. */
function leavesOf(entries: Map<string, YamlNode>, prefix = ''): [string, YamlNode][] {
  return [...entries].flatMap(([key, node]): [string, YamlNode][] =>
    node.kind === 'map' && node.entries.size > 0
      ? leavesOf(node.entries, `${prefix}${key}.`)
      : [[prefix + key, node]],
  );
}

function readKey(
  { flags, resource, nameFlag, spec }: ConfigSection,
  entry: ConfigEntry,
  key: string,
  node: YamlNode,
  setField: (path: string, node: YamlNode) => void,
): void {
  const flag = Object.hasOwn(flags, key) ? flags[key] : undefined;
  if (key === 'was' && nameFlag === 'name') {
    entry.was = textOf(node);
  } else if (key === 'absent') {
    if (!spec.remove) throw new ValueFault(`A ${resource.nouns[0]} cannot be deleted.`);
    const absent = node.kind === 'scalar' ? asBoolean(node) : undefined;
    if (absent === undefined) throw new ValueFault('It must be true or false.');
    entry.absent = absent;
  } else if (key === 'name' && nameFlag === 'name') {
    throw new ValueFault(
      "An entry's key is its name. To rename it, change the key and add `was: OLD`.",
    );
  } else if (flag) {
    const value = flagValue(flag, node);
    // A flag parses some values only as it sets them, such as a subnet.
    if (!isSecretReference(value)) flag.values(value, {});
    entry.flags[key] = value;
  } else if (resource.singleton) {
    if (isEmpty(node) && node.kind === 'scalar' && node.text === '') {
      throw new ValueFault('It has no value. Give one, or null to remove it.');
    }
    setField(key, node);
  } else {
    const known = [...Object.keys(flags), 'fields', 'was', 'absent'];
    throw new ValueFault(`A ${resource.nouns[0]} has no such key. ${suggestion(key, known)}`);
  }
}

function identityOf(section: ConfigSection, entry: ConfigEntry): string {
  if (section.layout !== 'list') return keyText([entry.device, entry.name]);
  const object: JsonObject = withEntry(section, withoutSecretReferences(entry));
  const key = section.resource.key(object);
  const isWhole = section.resource.ordered ? !key.includes(undefined) : key[0] !== undefined;
  if (isWhole) return keyText(key);
  const wanted = ['ruleset', 'from', 'to', 'type', 'value'].filter((flag) => flag in section.flags);
  const needed = wanted.includes('ruleset') ? ['ruleset'] : wanted;
  throw new ValueFault(`Its name alone does not identify it. Give ${needed.join(' and ')}.`);
}
