// Which field names hold secrets.

export const REDACTED = '[redacted]';

/**
 * What a field's name says of its value.
 * - `secret` hides text and numbers, but an object there is judged by its own fields: a guest's
 *   `authorization` and a `token`'s record hold no secret.
 * - `sealed` hides everything beneath it.
 * - `doubtful` is like `secret`, except that a plain word, small number or path is shown.
 */
export type Secrecy = 'plain' | 'doubtful' | 'secret' | 'sealed';

/**
 * Whose naming conventions apply. UniFi marks its secrets with `x_`. In `foreign` data, such as a
 * file from an upstream server, `x_axis` is no secret and `token` may be a word from a parser.
 */
export type FieldOrigin = 'unifi' | 'foreign';

/** Secret fields of the UniFi APIs whose names follow no pattern, in lower-case letters only. */
const DECLARED = [
  'authenticationvalue',
  'deviceauth',
  'openvpnconfiguration',
  'pincode',
  'sdnsstamp',
  'syslogkey',
  'wireguardclientconfigurationfile',
];

const UNIFI_PREFIX = /(^|\.)x_/i;
const UNIFI_PREFIXED_SECRET = /(^|\.)x_\w*(keys?|wep|shadow|signature)($|[.[])/i;
const SEALED_NAME = /(^|\.)(secrets|passwords)($|[.[])/i;
const COOKIE_JAR = /(^|\.)cookies?($|[.[])/i;
const SECRET_ENDING = new RegExp(
  `(${[
    ...DECLARED,
    'pass(word|wd|phrase|code)s?(hash)?',
    '^pass|^pwd|psks?|secrets?|token(hash)?|jwt|cookies?|unifises|authorization|simpin',
    '^community|snmp.*community|communitystring',
    '(api|access|account|auth|authentication|credential|encryption|hmac|license|master)keys?',
    '(private|secret|session|shared|signing|ssh|static|wep|wpa)keys?',
  ].join('|')})$`,
);
const SECRET_VARIABLE = /^[A-Z\d_]+_(KEYS?|PASS|PWD)$/;
const LOOK_ALIKE = /(next|page|pagination|continuation|input)token$/;
const EVERYDAY_WORD = /^(pass|pwd|token|cookies?|authorization|community)$/;
const PLAIN_VALUE = /^(\/[\w./-]*|[a-z]{1,12}|[\d.]{1,5})$/i;
const VARIABLE_REFERENCE = /^(Bearer )?\$\{[\w:]+\}$/;

/** Fields that hold the value of whatever their object stands for. */
const VALUE_FIELDS = new Set(['from', 'to', 'before', 'after', 'value', 'key']);

const MOST_REMEMBERED = 10_000;
const LONGEST_REMEMBERED = 200;
const verdicts = { unifi: new Map<string, Secrecy>(), foreign: new Map<string, Secrecy>() };

export function secrecyOf(name: string, origin: FieldOrigin): Secrecy {
  const known = verdicts[origin];
  let verdict = known.get(name);
  if (verdict) return verdict;
  verdict = judge(name, origin);
  if (known.size >= MOST_REMEMBERED) known.clear();
  if (name.length <= LONGEST_REMEMBERED) known.set(name, verdict);
  return verdict;
}

/** An object or list being read: the name that it is under, and what that name says of it. */
export interface Parent {
  name: string;
  secrecy: Secrecy;
  fields: { field?: unknown; name?: unknown };
}

export function secrecyWithin(parent: Parent, key: string, origin: FieldOrigin): Secrecy {
  const { name, secrecy, fields } = parent;
  if (secrecy === 'sealed') return secrecy;
  if (VALUE_FIELDS.has(key)) {
    // A diff entry says in `field` what its values are. A header or a variable says it in `name`.
    const subject = fields.field ?? (key === 'value' ? fields.name : undefined);
    return secrecy === 'plain' && typeof subject === 'string'
      ? secrecyOf(subject, origin)
      : secrecy;
  }
  // As a label, a community is a place and has nothing to do with SNMP.
  return key === 'community' && name === 'labels' ? 'plain' : secrecyOf(key, origin);
}

export function isSecretValue(value: string, secrecy: Secrecy, origin: FieldOrigin): boolean {
  if (secrecy === 'plain' || value === '') return false;
  if (origin === 'foreign' && VARIABLE_REFERENCE.test(value)) return false;
  return secrecy !== 'doubtful' || !isPlainValue(value);
}

/** An everyday word, a small number or a path. */
export function isPlainValue(value: string): boolean {
  return PLAIN_VALUE.test(value);
}

function judge(name: string, origin: FieldOrigin): Secrecy {
  const ending = name.slice(-LONGEST_REMEMBERED);
  if (SEALED_NAME.test(name) || UNIFI_PREFIXED_SECRET.test(ending)) return 'sealed';
  if (origin === 'unifi' && (UNIFI_PREFIX.test(name) || COOKIE_JAR.test(name))) return 'sealed';
  const letters = ending.toLowerCase().replace(/[^a-z]/g, '');
  if (origin === 'foreign' && EVERYDAY_WORD.test(letters)) return 'doubtful';
  const secret = SECRET_ENDING.test(letters) || SECRET_VARIABLE.test(ending);
  return secret && !LOOK_ALIKE.test(letters) ? 'secret' : 'plain';
}
