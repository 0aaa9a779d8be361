// Finds `NAME = secret` and `NAME: secret` in configuration files, command lines and messages,
// and leaves source code and prose that only mention a secret.
import { type FieldOrigin, isSecretValue, secrecyOf } from './names.ts';
import { type Span, spanAt } from './span.ts';

const ASSIGNMENT =
  /(?<![\w.-])(?<name>[\w.-]+)(?<closing>\\{0,7}["'])?(?<sign>[ \t]{0,40}(?:=>|:=|=(?!=)|:(?![:/])))[ \t]*(?<scheme>Bearer |Basic )?/g;
const AT_LINE_START = /(?<=^[ \t]{0,80}(?:export |set |- |[#;] ?)?)/my;
/** Not the quote that closes a prompt, as in `ask('Password:');`. */
const OPENING_QUOTE = /\\{0,7}["'`](?![),;]+(?:\s|$))/y;
const REST_OF_LINE = /[^\r\n]*/y;
const WORD = /[^\s,;&"'`]*/y;
const QUOTED: Record<string, RegExp> = {
  '"': /[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*/y,
  "'": /[^'\\\r\n]*(?:(?:\\.|'')[^'\\\r\n]*)*/y,
  '`': /[^`\r\n]*/y,
};
const ESCAPED_QUOTED = /.*?(?=\\{1,7}["'`]|$)/my;

/** `${VARIABLE}`, `{{ template }}`, `<your key>` and the like stand for a secret kept elsewhere. */
const PLACEHOLDER = /^(?:\$\(|\$[A-Z_]+$|\{\{|<[\w -]+>$|%\w+%$|\*+$|…|\.\.\.)|\$\{/;
const CODE = new RegExp(
  [
    '^(true|false|yes|no|on|off|null|nil|none|undefined|required|optional)[,;)]*$',
    '^(str|string|int|number|bool|boolean|bytes|any|unknown|await|new|function|lambda)(?![\\w-])',
    // A call, an index, a property, or a variable in a list or statement.
    '^[a-z_$][a-z_$.]*(\\(|\\[["\'])|^[a-z_$]+(\\.[a-z_$]+)+[,;)]*$|^[a-z_$]+[,;)]+$',
    '^[[{(|>][-+\\]})]*[,;]?$|^[[{(][\\s"\']',
  ].join('|'),
  'i',
);

/** How a line of a program ends, and a line of YAML or INI does not. */
const STATEMENT_END = /[,;{([]$/;
const EXPRESSION = /[[({<]|^[a-z_$?.:!)]+$|^\//i;

export function assignedSecrets(text: string, origin: FieldOrigin): Span[] {
  const spans: Span[] = [];
  const read = (pattern: RegExp, from: number) => {
    pattern.lastIndex = from;
    return pattern.exec(text)?.[0];
  };
  ASSIGNMENT.lastIndex = 0;
  for (let match = ASSIGNMENT.exec(text); match; match = ASSIGNMENT.exec(text)) {
    const { name = '', closing, sign = '', scheme } = match.groups ?? {};
    const secrecy = secrecyOf(name, origin);
    // A query's parameters end by other rules, and are found with the URLs.
    if (secrecy === 'plain' || /[?&]/.test(text[match.index - 1] ?? '')) continue;

    const quote = read(OPENING_QUOTE, ASSIGNMENT.lastIndex);
    const start = ASSIGNMENT.lastIndex + (quote?.length ?? 0);
    const startsLine = !closing && read(AT_LINE_START, match.index) !== undefined;
    // Our own messages read like "passphrase: is too short", and are not YAML.
    const isSetting = startsLine && (origin === 'foreign' || !sign.endsWith(':'));
    const unquoted = isSetting && !scheme ? REST_OF_LINE : WORD;
    const found = read(quote ? (QUOTED[quote] ?? ESCAPED_QUOTED) : unquoted, start) ?? '';
    const value = quote ? found : firstValue(found);

    // `NAME=value`, with no spaces, is a variable or an option wherever it stands.
    const isTight = match[0] === `${name}=` || scheme !== undefined;
    const isCodeOrProse = () =>
      CODE.test(value) ||
      namesItself(name, value) ||
      (!isTight && (isSetting ? STATEMENT_END.test(value) : !mayBeCredential(name, value)));
    const harmless = PLACEHOLDER.test(value) || (!quote && isCodeOrProse());
    const isSecret = !harmless && isSecretValue(value, secrecy, origin);
    if (isSecret) spans.push(spanAt(start, value));
    if (isSecret || quote || unquoted === WORD) ASSIGNMENT.lastIndex = start + value.length;
  }
  return spans;
}

/** An unquoted value ends at a comment, or at the next `NAME=value` on its line. */
function firstValue(line: string): string {
  const end = line.search(/ # |[ ;&][a-z][\w.-]{0,40}=[^=\s]/i);
  return (end < 0 ? line : line.slice(0, end)).trimEnd();
}

/** As in `self.password = password`. */
function namesItself(name: string, value: string): boolean {
  return name.includes('.') && name.endsWith(value);
}

/** After "password:" in a sentence or a program. After "token:" comes a token's name more often than a token. */
function mayBeCredential(name: string, word: string): boolean {
  const shortest = secrecyOf(name, 'foreign') === 'doubtful' ? 16 : 6;
  return word.length >= shortest && !EXPRESSION.test(word);
}
