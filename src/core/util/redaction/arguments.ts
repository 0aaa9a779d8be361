// Redacts a call's arguments for the audit log. A record cannot be corrected later, so this hides
// more than `redact` does: text that might hold a secret, and text where a secret's end is unknown.
import { isSecretField, redact } from '../redact.ts';
import { isObject } from '../values.ts';
import { isJson } from './json-text.ts';
import { type FieldOrigin, REDACTED } from './names.ts';

const SECRET_WORD =
  'pass(?:word|wd|phrase|code)?s?|pwd?|psk|secrets?|token|credentials?|(?:api|access|auth|private|secret|shared)[ _-]?keys?';
/** What is followed by a secret in a sentence, a command line, SQL, XML or broken JSON. */
const LEAD_IN = new RegExp(
  [
    `(?:${SECRET_WORD})(?:[\\\\"'\\]]{0,8}\\s{0,8}(?:[:=>]|%3[ad]|%22)| is | ["'])`,
    `--[\\w-]{0,40}(?:${SECRET_WORD}) `,
    'identified (?:with \\w{1,40} )?by |authorization: ',
    '\\b(?:curl|mysql\\w{0,8}|sshpass|redis-cli|login)\\b.{0,200}? (?:-[pua]|--user)',
  ].join('|'),
  'i',
);
const MENTION = new RegExp(`(?<![a-z])(?:${SECRET_WORD})(?![a-z])`, 'i');
/** JSON that comes as text has passed no depth limit. */
const DEEPEST = 100;
const PAYLOAD = /^(text|value|content|data)$/;
const BASE64 = /^[\w+/-]{12,}={0,2}$/;

export interface RecordedArgument<T> {
  value: T;
  /** The texts that were hidden on suspicion, which `secretsIn` may not report. */
  withheld: string[];
}

export function redactArguments<T>(given: T, origin: FieldOrigin): RecordedArgument<T> {
  const withheld: string[] = [];

  function visit(value: unknown, depth: number): unknown {
    if (depth > DEEPEST) return hide(REDACTED, 0);
    const inner = (item: unknown) => visit(item, depth + 1);
    if (Array.isArray(value)) {
      return value.map((item: unknown, index) =>
        typeof item === 'string' && namesSecret(value[index - 1]) ? hide(item, 0) : inner(item),
      );
    }
    if (isObject(value)) {
      const entries = Object.entries(value);
      const aboutSecret = origin === 'foreign' && entries.some(namesSecretSubject);
      return Object.fromEntries(
        entries.map(([key, of]) => [
          // A mistyped NAME=VALUE pair puts the secret in the name.
          inner(key),
          aboutSecret && PAYLOAD.test(key) && typeof of === 'string' ? hide(of, 0) : inner(of),
        ]),
      );
    }
    return typeof value === 'string' ? visitText(value, depth) : value;
  }

  function visitText(text: string, depth: number): string {
    if (isJson(text)) {
      const before = withheld.length;
      const clean = visit(JSON.parse(text), depth + 1);
      return withheld.length === before ? text : JSON.stringify(clean);
    }
    // The meaning of an upstream tool's text is unknown, so any mention of a secret hides it.
    if (origin === 'foreign' && /\s/.test(text) && MENTION.test(text)) return hide(text, 0);
    if (BASE64.test(text) && encodesSecret(text)) return hide(text, 0);
    const leadIn = LEAD_IN.exec(text);
    return leadIn ? hide(text, leadIn.index + leadIn[0].length) : text;
  }

  function hide(text: string, from: number): string {
    if (from === text.length) return text;
    withheld.push(text.slice(from));
    return text.slice(0, from) + REDACTED;
  }

  return { value: redact(visit(given, 0)) as T, withheld };
}

/** As in `["--password", "…"]`. */
function namesSecret(previous: unknown): boolean {
  return typeof previous === 'string' && /^--?[\w-]+$/.test(previous) && isSecretField(previous);
}

/** As in `{"selector": "#password", "text": "…"}` or `{"path": "db.secret", "content": "…"}`. */
function namesSecretSubject([key, value]: [string, unknown]): boolean {
  return !PAYLOAD.test(key) && typeof value === 'string' && MENTION.test(value);
}

function encodesSecret(base64: string): boolean {
  const text = Buffer.from(base64, 'base64').toString();
  return !text.includes('\ufffd') && (LEAD_IN.test(text) || redact(text) !== text);
}
