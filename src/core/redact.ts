import { isObject, type JsonObject } from './values.ts';

export const REDACTED = '[redacted]';

/**
 * What a field's name says of its value. `secret` hides text and numbers, but an object there is
 * judged by its own fields: a guest's `authorization` and a `token`'s record hold no secret.
 * `sealed` hides everything beneath it.
 */
type Secrecy = 'plain' | 'secret' | 'sealed';

const SEALED_NAME = /(^|\.)(x_|(cookies?|secrets|passwords)($|[.[]))/i;
const SECRET_ENDING = new RegExp(
  `(${[
    'pass(word|wd|phrase|code)s?(hash)?',
    '^pass|^pwd|psks?|secrets?|token(hash)?|jwt|cookies?|unifises|authorization|simpin',
    '^community|snmp.*community|communitystring',
    '(api|access|auth|authentication|credential|encryption|hmac|license|master)keys?',
    '(private|secret|session|shared|signing|ssh|static|wep|wpa)keys?',
  ].join('|')})$`,
);
const SECRET_VARIABLE = /^[A-Z\d_]+_(KEYS?|PASS)$/;
const LOOK_ALIKE = /(next|page|pagination|continuation|input)token$/;

/** Fields that hold the value of whatever their object stands for. */
const VALUE_FIELDS = new Set(['from', 'to', 'before', 'after', 'value', 'key']);

const URL_PASSWORD = /(:\/\/[^\s/:"]*:)([^\s/"]+)(?=@)/g;
const STREAM_TOKEN = /(rtsp[sx]?:\/\/[^\s/"]+\/)([^\s?"']+)/gi;
const QUERY_PARAMETER = /([?&]([\w-]+)=)([^\s&#"']+)/g;

const SHORTEST_SCRUBBED = 6;
const MOST_REMEMBERED = 10_000;
const LONGEST_REMEMBERED = 200;
const verdicts = new Map<string, Secrecy>();

/** Whether a field name, in any case style, or a dotted path names a secret. */
export function isSecretField(name: string): boolean {
  return secrecyOf(name) !== 'plain';
}

/** Replaces every secret. Whatever holds none is shared with the original, which is not changed. */
export function redact<T>(value: T): T {
  return hideSecrets(value, () => REDACTED) as T;
}

/** The secrets that `redact` would hide. */
export function secretsIn(value: unknown): string[] {
  const found = new Set<string>();
  hideSecrets(value, (secret) => {
    if (secret !== REDACTED) found.add(secret);
    return secret;
  });
  return [...found];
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
  return ordered.length === 0 ? value : (rewrite(value, 'plain', '', clean) as T);
}

function secrecyOf(name: string): Secrecy {
  let verdict = verdicts.get(name);
  if (verdict) return verdict;
  verdict = judge(name);
  if (verdicts.size >= MOST_REMEMBERED) verdicts.clear();
  if (name.length <= LONGEST_REMEMBERED) verdicts.set(name, verdict);
  return verdict;
}

function judge(name: string): Secrecy {
  if (SEALED_NAME.test(name)) return 'sealed';
  const ending = name.slice(-LONGEST_REMEMBERED);
  const letters = ending.toLowerCase().replace(/[^a-z]/g, '');
  const secret = SECRET_ENDING.test(letters) || SECRET_VARIABLE.test(ending);
  return secret && !LOOK_ALIKE.test(letters) ? 'secret' : 'plain';
}

function hideSecrets(value: unknown, hide: (secret: string) => string): unknown {
  return rewrite(value, 'plain', '', (leaf, secrecy) => {
    if (secrecy !== 'plain') return leaf === '' ? leaf : hide(String(leaf));
    const mayHoldUrl = typeof leaf === 'string' && (leaf.includes('://') || leaf.includes('?'));
    return mayHoldUrl ? hideInUrls(leaf, hide) : leaf;
  });
}

function hideInUrls(text: string, hide: (secret: string) => string): string {
  const hideTail = (_: string, head: string, secret: string) => head + hide(secret);
  return text
    .replace(URL_PASSWORD, hideTail)
    .replace(STREAM_TOKEN, hideTail)
    .replace(QUERY_PARAMETER, (whole, head: string, name: string, secret: string) =>
      isSecretField(name) ? head + hide(secret) : whole,
    );
}

type Edit = (leaf: string | number, secrecy: Secrecy) => unknown;

/** Edits each string and number, copying only the objects and lists in which something changed. */
function rewrite(value: unknown, secrecy: Secrecy, name: string, edit: Edit): unknown {
  if (typeof value === 'string' || typeof value === 'number') return edit(value, secrecy);
  if (Array.isArray(value)) {
    let copy: unknown[] | undefined;
    value.forEach((item: unknown, index) => {
      const edited = rewrite(item, secrecy, name, edit);
      if (!Object.is(edited, item)) (copy ??= value.slice())[index] = edited;
    });
    return copy ?? value;
  }
  if (!isObject(value) || ArrayBuffer.isView(value)) return value;
  if (typeof value.toJSON === 'function') {
    const printed = (value.toJSON as () => unknown)();
    const edited = rewrite(printed, secrecy, name, edit);
    return edited === printed ? value : edited;
  }

  let copy: JsonObject | undefined;
  for (const key of Object.keys(value)) {
    const edited = rewrite(value[key], secrecyWithin(value, name, secrecy, key), key, edit);
    // The spread makes even `__proto__` an own field, so assigning to it sets no prototype.
    if (!Object.is(edited, value[key])) (copy ??= { ...value })[key] = edited;
  }
  return copy ?? value;
}

function secrecyWithin(parent: JsonObject, name: string, secrecy: Secrecy, key: string): Secrecy {
  if (secrecy === 'sealed') return secrecy;
  if (VALUE_FIELDS.has(key)) {
    // A diff entry says in `field` what its values are.
    return secrecy === 'plain' && typeof parent.field === 'string'
      ? secrecyOf(parent.field)
      : secrecy;
  }
  // As a label, a community is a place and has nothing to do with SNMP.
  return key === 'community' && name === 'labels' ? 'plain' : secrecyOf(key);
}
