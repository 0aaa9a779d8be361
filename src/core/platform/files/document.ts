import { UnifiError } from '../../util/errors.ts';
import type { Settings } from '../settings/settings.ts';
import { type JsonOptions, readJson } from './json.ts';
import { checkSize } from './limits.ts';
import { tidyText } from './text.ts';

export function parseJson(
  text: string,
  source: string,
  settings: Settings,
  options?: JsonOptions,
): unknown {
  return readJson(admit(text, source, settings), source, settings, options);
}

/** Reads JSON or YAML. No error quotes the text, which may hold secrets. */
export async function parseDocument(
  text: string,
  source: string,
  settings: Settings,
): Promise<unknown> {
  const content = admit(text, source, settings);
  // Do not retry broken JSON as YAML: it is often valid YAML with another meaning.
  if (formatOf(content, source) === 'json') return readJson(content, source, settings);
  const { readYaml } = await import('./yaml.ts');
  return readYaml(content, source, settings, 'typed').value;
}

/** Rejects an input that is too large or empty, and returns its normalised text. */
export function admit(text: string, source: string, settings: Settings): string {
  checkSize(Buffer.byteLength(text), source, settings);
  const content = tidyText(text);
  if (/\S/.test(content)) return content;
  throw new UnifiError('invalid_input', `${source} is empty.`, {
    hint: 'Check that it is the right file, and that it was saved.',
  });
}

const YAML_OPENING = /^(-|[\w"' -]+:(\s|$)|%YAML)/;
const YAML_LIST = /^ *-(?! *[,;\t])( |$)|^[\w"' -]+: *\[/m;

/** By the file's extension or, for stdin and the like, by how the text begins. */
export function formatOf(text: string, source: string): 'json' | 'yaml' | 'csv' {
  if (/\.json$/i.test(source)) return 'json';
  if (/\.ya?ml$/i.test(source)) return 'yaml';
  if (/\.[ct]sv$/i.test(source)) return 'csv';
  const start = text.trimStart().slice(0, 65_536);
  // A title above a table may begin "[Draft]" or "Exported: today".
  if (/^(\{|\[(?!\p{L}+\]))/u.test(start)) return 'json';
  const opening = start.split('\n').find((line) => /^\s*[^\s#]/.test(line)) ?? '';
  return YAML_OPENING.test(opening.trim()) && YAML_LIST.test(start) ? 'yaml' : 'csv';
}
