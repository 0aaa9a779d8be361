// Hides secrets in values: by the name of their field, and by their content.
import {
  type FieldOrigin,
  isSecretValue,
  REDACTED,
  type Secrecy,
  secrecyOf,
  secrecyWithin,
} from './redaction/names.ts';
import { type Span, spanAt } from './redaction/span.ts';
import { replaceSecrets } from './redaction/text.ts';
import { isObject, type JsonObject } from './values.ts';

export { REDACTED };

const SHORTEST_SCRUBBED = 6;

/** Whether a field name, in any case style, or a dotted path names a secret. */
export function isSecretField(name: string): boolean {
  return secrecyOf(name, 'unifi') !== 'plain';
}

/** Replaces every secret. Whatever holds none is shared with the original, which is not changed. */
export function redact<T>(value: T, origin: FieldOrigin = 'unifi'): T {
  return hideSecrets(value, origin, ({ mask }) => mask) as T;
}

/** The secrets that `redact` would hide. */
export function secretsIn(value: unknown, origin: FieldOrigin = 'unifi'): string[] {
  const found = new Set<string>();
  hideSecrets(value, origin, ({ secret, mask }) => {
    if (secret !== REDACTED) found.add(secret);
    return mask;
  });
  return [...found];
}

/** Replaces each secret that `redact` would hide with what `replace` makes of it. */
export function replaceSecretsIn<T>(value: T, replace: (secret: string) => string): T {
  return hideSecrets(value, 'unifi', ({ secret }) => replace(secret)) as T;
}

/** Removes known secrets from every string, as when a controller's error quotes the request. */
export function scrub<T>(value: T, secrets: Iterable<string>): T {
  const spellings = [...secrets]
    .filter((secret) => secret.length >= SHORTEST_SCRUBBED)
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(Buffer.from(secret).toString()),
    ]);
  // Longest first, or a secret that begins another would leave the other's tail showing.
  const ordered = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  const clean = (leaf: string | number) =>
    typeof leaf === 'string'
      ? ordered.reduce((text, secret) => text.replaceAll(secret, REDACTED), leaf)
      : leaf;
  return ordered.length === 0
    ? value
    : (rewrite(value, 'plain', '', { origin: 'unifi', edit: clean }) as T);
}

function hideSecrets(value: unknown, origin: FieldOrigin, hide: (span: Span) => string): unknown {
  const edit = (leaf: string | number, secrecy: Secrecy) => {
    if (secrecy !== 'plain' && isSecretValue(String(leaf), secrecy, origin)) {
      return hide(spanAt(0, String(leaf)));
    }
    return typeof leaf === 'string' ? replaceSecrets(leaf, origin, hide) : leaf;
  };
  return rewrite(value, 'plain', '', { origin, edit });
}

interface Rewriter {
  origin: FieldOrigin;
  edit: (leaf: string | number, secrecy: Secrecy) => unknown;
}

/** Edits each string and number, copying only the objects and lists in which something changed. */
function rewrite(value: unknown, secrecy: Secrecy, name: string, how: Rewriter): unknown {
  if (typeof value === 'string' || typeof value === 'number') return how.edit(value, secrecy);
  if (Array.isArray(value)) {
    let copy: unknown[] | undefined;
    value.forEach((item: unknown, index) => {
      const edited = rewrite(item, secrecy, name, how);
      if (!Object.is(edited, item)) (copy ??= value.slice())[index] = edited;
    });
    return copy ?? value;
  }
  if (!isObject(value) || ArrayBuffer.isView(value)) return value;
  if (typeof value.toJSON === 'function') {
    const printed = (value.toJSON as () => unknown)();
    const edited = rewrite(printed, secrecy, name, how);
    return edited === printed ? value : edited;
  }

  const parent = { name, secrecy, fields: value };
  let copy: JsonObject | undefined;
  for (const key of Object.keys(value)) {
    const edited = rewrite(value[key], secrecyWithin(parent, key, how.origin), key, how);
    // The spread makes even `__proto__` an own field, so assigning to it sets no prototype.
    if (!Object.is(edited, value[key])) (copy ??= { ...value })[key] = edited;
  }
  return copy ?? value;
}
