// The `${…}` placeholders of MCP clients' files.
import { homedir } from 'node:os';
import type { Settings } from '../../platform/settings/settings.ts';
import { invalid } from '../../util/errors.ts';

const PLACEHOLDER = /\$\{(?:(env|input):)?([\w-]+)(?::-([^}]*))?\}/g;

export function expand(text: string, settings: Settings): string {
  const valueOf = (_: string, kind: string | undefined, name: string, fallback?: string) => {
    if (kind === 'input') {
      throw invalid(
        `It asks its editor for the input "${name}".`,
        'Write ${env:NAME} in its place, and export that variable.',
      );
    }
    const value = name === 'userHome' ? homedir() : (settings.variable(name) ?? fallback);
    if (value !== undefined) return value;
    throw invalid(`The variable ${name} is not set.`, 'Export it, and try again.');
  };
  return text.replace(PLACEHOLDER, valueOf);
}
