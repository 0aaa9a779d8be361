// The outline of configuration files: which sites each document selects, and its entries.
import type { Labels } from '../../util/values.ts';
import { type ConfigProblems, suggestion } from './problems.ts';
import type { ConfigSection } from './sections.ts';
import { isEmpty, readYaml, type YamlNode } from './yaml-tree.ts';

export interface NamedSite {
  controller: string;
  console: string | undefined;
  site: string | undefined;
  source: string;
}

/** A higher rank wins: every site, then sites by label, then sites by name. */
type DocumentSelection = { rank: 0 | 1; labels: Labels } | { rank: 2; sites: NamedSite[] };

/** An entry as it was typed, before its variables have values. */
export interface WrittenEntry {
  section: ConfigSection;
  /** Absent in a list, where the name is among the keys. */
  name: string | undefined;
  device: string | undefined;
  keys: Map<string, YamlNode>;
  source: string;
}

export interface ConfigDocument {
  source: string;
  select: DocumentSelection;
  vars: Map<string, YamlNode>;
  entries: WrittenEntry[];
}

const SELECT_FORMS = 'Use `select: all`, or `labels:` or `sites:` under it.';

export function readDocuments(
  files: Record<string, string>,
  sections: ConfigSection[],
  problems: ConfigProblems,
): ConfigDocument[] {
  const reader = new DocumentReader(sections, problems);
  return readYaml(files, problems).flatMap((root) => (isEmpty(root) ? [] : reader.read(root)));
}

class DocumentReader {
  readonly #sections: ConfigSection[];
  readonly #problems: ConfigProblems;

  constructor(sections: ConfigSection[], problems: ConfigProblems) {
    this.#sections = sections;
    this.#problems = problems;
  }

  read(root: YamlNode): ConfigDocument {
    const parts = this.#map(root, 'A document');
    const topLevel = this.#sections.filter(({ layout }) => layout !== 'device');
    const entries = [...parts].flatMap(([key, node]) => {
      // Keys that start with x- are a place for anchors.
      if (key === 'select' || key === 'vars' || key.startsWith('x-')) return [];
      if (key === 'devices') return this.#devices(node);
      return this.#section(key, node, topLevel, ['select', 'vars', 'devices']);
    });
    const vars = this.#map(parts.get('vars'), 'vars');
    return { source: root.source, select: this.#select(parts.get('select'), root), vars, entries };
  }

  #select(node: YamlNode | undefined, root: YamlNode): DocumentSelection {
    if (node?.kind === 'scalar' && node.text === 'all') return { rank: 0, labels: {} };
    const parts = node?.kind === 'map' ? node.entries : new Map<string, YamlNode>();
    const [labels, sites] = [parts.get('labels'), parts.get('sites')];
    if (parts.size === 1 && labels?.kind === 'map' && labels.entries.size > 0) {
      const pairs = [...labels.entries].map(([name, value]) => [name, this.#text(value, name)]);
      return { rank: 1, labels: Object.fromEntries(pairs) as Labels };
    }
    if (parts.size === 1 && sites?.kind === 'list' && sites.items.length > 0) {
      return { rank: 2, sites: sites.items.map((site) => this.#site(site)) };
    }
    this.#problems.add((node ?? root).source, `Say which sites this is for. ${SELECT_FORMS}`);
    return { rank: 2, sites: [] };
  }

  #site(node: YamlNode): NamedSite {
    const known = ['controller', 'console', 'site'];
    const parts = this.#map(node, 'A site');
    for (const [key, { source }] of parts) {
      if (!known.includes(key))
        this.#problems.add(source, `A site has no ${key}. ${suggestion(key, known)}`);
    }
    const [controller, console, site] = known.map((key) => {
      const value = parts.get(key);
      return value && this.#text(value, key);
    });
    if (!controller)
      this.#problems.add(node.source, 'Name its controller: {controller: NAME, site: NAME}.');
    return { controller: controller ?? '', console, site, source: node.source };
  }

  #devices(node: YamlNode): WrittenEntry[] {
    const nested = this.#sections.filter(({ layout }) => layout === 'device');
    return [...this.#map(node, 'devices')].flatMap(([device, parts]) =>
      [...this.#map(parts, device)]
        .flatMap(([key, items]) => this.#section(key, items, nested))
        .map((entry) => ({ ...entry, device })),
    );
  }

  #section(key: string, node: YamlNode, allowed: ConfigSection[], others: string[] = []) {
    const section = allowed.find(({ name }) => name === key);
    if (!section) {
      const known = [...allowed.map(({ name }) => name), ...others];
      this.#problems.add(node.source, `There is no section ${key} here. ${suggestion(key, known)}`);
      return [];
    }
    const entryOf = (name: string | undefined, body: YamlNode): WrittenEntry => {
      const keys = this.#map(body, name ?? 'An entry');
      return { section, name, device: undefined, keys, source: body.source };
    };
    if (section.layout !== 'list') {
      return [...this.#map(node, key)].map(([name, body]) => entryOf(name, body));
    }
    if (node.kind === 'list') return node.items.map((item) => entryOf(undefined, item));
    if (!isEmpty(node)) {
      this.#problems.add(
        node.source,
        `${key} must be a list. Start each entry with "- ${section.nameFlag ?? 'name'}:".`,
      );
    }
    return [];
  }

  #map(node: YamlNode | undefined, what: string): Map<string, YamlNode> {
    if (node?.kind === 'map') return node.entries;
    if (node && !isEmpty(node))
      this.#problems.add(node.source, `${what} must be a map of "key: value" lines.`);
    return new Map();
  }

  #text(node: YamlNode, what: string): string {
    if (node.kind === 'scalar' && !isEmpty(node)) return node.text;
    this.#problems.add(node.source, `${what} must be one value.`);
    return '';
  }
}
