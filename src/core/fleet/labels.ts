import { UnifiError } from '../util/errors.ts';
import type { Labels } from '../util/values.ts';
import type { Console, Site } from './model.ts';

/** Labels are inherited downward, and the lower level wins. */
export function consoleLabels(console: Console): Labels {
  return { ...console.controller.labels, ...console.ownLabels };
}

export function siteLabels(site: Site): Labels {
  return { ...consoleLabels(site.console), ...site.ownLabels };
}

export function carries(labels: Labels, wanted: Labels): boolean {
  return Object.entries(wanted).every(([name, value]) => labels[name] === value);
}

/** Reads `name=value` items. */
export function parsePairs(items: string[]): Labels {
  const pairs = new Map<string, string>();
  for (const item of items) {
    const [name, value] =
      /^([^=]*)=(.*)$/s
        .exec(item)
        ?.slice(1)
        .map((part) => part.trim()) ?? [];
    if (!name || value === undefined) {
      const shown = item.trim().slice(0, 100);
      throw new UnifiError('invalid_input', `"${shown}" is not of the form name=value.`, {
        hint: 'For example: region=north',
      });
    }
    if (pairs.has(name) && pairs.get(name) !== value) {
      throw new UnifiError('invalid_input', `"${name}" is given two values.`, {
        hint: 'A name holds one value, so give it once.',
      });
    }
    pairs.set(name, value);
  }
  return Object.fromEntries(pairs);
}

/** Labels as a file holds them: a map, a list of pairs, or a cell such as `a=1; b=2`. */
export function labelsFromFile(value: unknown): unknown {
  // A separator counts only before another name, so that a value may hold a comma.
  if (typeof value === 'string') {
    return parsePairs(value.split(/[;,|\n](?=[^=;,|\n]+=)|[;,]\s*$/).filter((item) => item.trim()));
  }
  return Array.isArray(value) ? parsePairs(value.map(String)) : value;
}
