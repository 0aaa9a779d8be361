// `${site}`, `${controller}` and `${labels.NAME}` in the values of a change to many sites.
import { consoleLabels, siteLabels } from '../../fleet/labels.ts';
import { titleOf } from '../../fleet/model.ts';
import { placeName } from '../../fleet/place-key.ts';
import type { PropertySchema } from '../../tool/entry.ts';
import { invalid } from '../../util/errors.ts';
import { secretsIn } from '../../util/redact.ts';
import { isObject, type JsonObject } from '../../util/values.ts';
import type { RolloutPlace } from './caller.ts';

const VARIABLE = /\$\$\{|\$\{([^}]*)(\}?)/g;
const LABEL = 'labels.';
/** What `--set` would read as a removal, a list or an object. */
const STRUCTURE = /^\s*(null$|[[{])/;

type Lookup = (variable: string) => string;

/** A change's arguments, to be filled in for each site. */
export class InputTemplate {
  readonly hasVariables: boolean;
  readonly #given: JsonObject;
  readonly #schemas: Record<string, PropertySchema>;
  readonly #secrets: Set<string>;

  /** Throws for a variable that does not exist. */
  constructor(given: JsonObject, schemas: Record<string, PropertySchema>) {
    this.#given = given;
    this.#schemas = schemas;
    this.#secrets = new Set(secretsIn(given));
    const used: string[] = [];
    this.#fill((variable) => String(used.push(variable)));
    this.hasVariables = used.length > 0;
  }

  /** Throws for a label that the site lacks. */
  at(place: RolloutPlace): JsonObject {
    const { controller, console, site } = place;
    const labels = site ? siteLabels(site) : consoleLabels(console);
    return this.#fill((variable) => {
      if (variable === 'site') return site?.name ?? placeName(place);
      if (variable === 'controller') return controller.name;
      const name = variable.slice(LABEL.length);
      if (Object.hasOwn(labels, name)) return labels[name] ?? '';
      throw invalid(
        `${titleOf(place)} has no label "${name}".`,
        'Add it with `unifi site label`, or leave the site out with --exclude.',
      );
    });
  }

  #fill(lookup: Lookup): JsonObject {
    const filled = Object.entries(this.#given).map(([name, value]): [string, unknown] => {
      const { writeOnly, format, type } = this.#schemas[name] ?? {};
      if (format === 'pairs' && isObject(value)) {
        return [name, mapValues(value, (one) => this.#fillSetting(one, lookup))];
      }
      // Text in place of an object is parsed later, when a label could supply its structure.
      if (writeOnly || (type === 'object' && !isObject(value))) return [name, value];
      return [name, this.#fillValue(value, name === 'path' ? inPath(lookup) : lookup)];
    });
    return Object.fromEntries(filled);
  }

  /** A `--set` value may be JSON. Only the strings that it was written with are filled in. */
  #fillSetting(value: unknown, lookup: Lookup): unknown {
    if (typeof value !== 'string' || !value.includes('${')) return this.#fillValue(value, lookup);
    if (this.#secrets.has(value)) return value;
    const json = STRUCTURE.test(value) ? parseJson(value) : undefined;
    if (json !== undefined) {
      for (const secret of secretsIn(json)) this.#secrets.add(secret);
      return JSON.stringify(this.#fillValue(json, lookup));
    }
    const text = String(this.#fillValue(value, lookup));
    if (!STRUCTURE.test(text)) return text;
    throw invalid(
      `${value} comes to ${text}, which --set would not take as plain text.`,
      'Put each variable inside a JSON string, or use --input.',
    );
  }

  #fillValue(value: unknown, lookup: Lookup): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#fillValue(item, lookup));
    if (isObject(value)) return mapValues(value, (one) => this.#fillValue(one, lookup));
    if (typeof value !== 'string' || this.#secrets.has(value)) return value;
    // One pass, so a label's own text is never searched for variables.
    return value.replace(VARIABLE, (whole, name: string | undefined, closed: string) => {
      if (name === undefined) return '${';
      if (closed && /^(site|controller|labels\..+)$/.test(name)) return lookup(name);
      throw invalid(
        `${whole.slice(0, 80)} is not a variable.`,
        'Use ${site}, ${controller} or ${labels.NAME}. For the text itself, write $${.',
      );
    });
  }
}

/** In an API path, a value stays within its segment. */
const inPath = (lookup: Lookup) => (variable: string) => encodeURIComponent(lookup(variable));

function mapValues(object: JsonObject, change: (value: unknown) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
