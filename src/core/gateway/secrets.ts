// Keeps what a server is given, and what it gives back, out of sight.
import { isSecretField, redact, REDACTED, secretsIn } from '../redact.ts';
import { isObject } from '../values.ts';
import type { Launch, Secrets } from './config.ts';

/** A path or an everyday word, whose removal would spoil honest results. */
const HARMLESS = /^(\/[\w./-]*|[a-z]{1,12})$/;

/** The texts to remove from whatever a server says. A variable's name is no sure guide. */
export function secretTexts(launch: Launch, secrets: Secrets): string[] {
  const given = Object.entries(secrets)
    .filter(([name, value]) => isSecretField(name) || !HARMLESS.test(value))
    .flatMap(([, value]) => [value, value.replace(/^(Bearer|Basic) /i, '')]);
  return [...given, ...secretsIn([launch, secrets]), ...secretArguments(launch)];
}

/** The command line or address, fit to show. */
export function describeLaunch(launch: Launch): string {
  if (launch.transport !== 'stdio') return redact(launch.url);
  const hidden = secretArguments(launch);
  const shown = launch.args.map((word) =>
    hidden.reduce((text, secret) => text.replace(secret, REDACTED), word),
  );
  return redact([launch.command, ...shown]).join(' ');
}

/** The values in `--api-key X`, `TOKEN=X` and `Authorization: X`. */
function secretArguments(launch: Launch): string[] {
  if (launch.transport !== 'stdio') return [];
  return launch.args.flatMap((word, index) => {
    const flag = launch.args[index - 1] ?? '';
    if (/^-[\w-]+$/.test(flag) && isSecretField(flag)) return word === '' ? [] : [word];
    const [, name = '', value = ''] = /^([\w-]+)[=:]\s*(.+)$/.exec(word) ?? [];
    return isSecretField(name) ? [value] : [];
  });
}

/** MCP results carry JSON as text, where redaction by field name would not look. */
export function redactEmbedded(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(redactEmbedded);
  if (isObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, of]) => [key, redactEmbedded(of)]));
  }
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    const parsed: unknown = JSON.parse(value);
    const clean = JSON.stringify(redact(redactEmbedded(parsed)));
    return clean === JSON.stringify(parsed) ? value : clean;
  } catch {
    return value;
  }
}
