// The Integration API's filter language, such as `and(name.like('guest*'), not(type.eq('VPN')))`.
import { Refusal } from '../../server/messages.ts';

type Literal = string | number | boolean;
type Test = (row: object) => boolean;
type Check = (value: unknown, literals: Literal[]) => boolean;

const TOKEN = /'(?:[^']|'')*'|[^\s(),']+|\S/g;

/** Timestamps are ISO strings and UUIDs are hexadecimal, so both order as text. */
function order(value: unknown, literal: Literal | undefined): number {
  if (typeof value === 'number') return value - Number(literal);
  if (typeof value !== 'string') return NaN;
  return value < String(literal) ? -1 : Number(value > String(literal));
}

function like(value: unknown, pattern: Literal | undefined): boolean {
  const source = String(pattern).replace(/\\?./gs, (piece) => {
    if (piece === '*') return '.*';
    return piece === '.' ? '.' : piece.slice(-1).replace(/[^\w\s]/, '\\$&');
  });
  return typeof value === 'string' && new RegExp(`^${source}$`, 's').test(value);
}

const members = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const hasAll: Check = (value, literals) => literals.every((one) => members(value).includes(one));

/** Each function, with how many arguments it takes. */
const FUNCTIONS = new Map<string, [0 | 1 | 'some', Check]>([
  ['isNull', [0, (value) => value === undefined || value === null]],
  ['isNotNull', [0, (value) => value !== undefined && value !== null]],
  ['eq', [1, (value, [literal]) => value === literal]],
  ['ne', [1, (value, [literal]) => value !== literal]],
  ['gt', [1, (value, [literal]) => order(value, literal) > 0]],
  ['ge', [1, (value, [literal]) => order(value, literal) >= 0]],
  ['lt', [1, (value, [literal]) => order(value, literal) < 0]],
  ['le', [1, (value, [literal]) => order(value, literal) <= 0]],
  ['like', [1, (value, [pattern]) => like(value, pattern)]],
  ['in', ['some', (value, literals) => literals.some((literal) => literal === value)]],
  ['notIn', ['some', (value, literals) => literals.every((literal) => literal !== value)]],
  ['isEmpty', [0, (value) => members(value).length === 0]],
  ['contains', [1, hasAll]],
  ['containsAny', ['some', (value, literals) => literals.some((one) => hasAll(value, [one]))]],
  ['containsAll', ['some', hasAll]],
  [
    'containsExactly',
    ['some', (value, all) => hasAll(value, all) && members(value).length === new Set(all).size],
  ],
]);

const invalid = (problem: string) => new Refusal(400, `Invalid filter: ${problem}`);

function literal(token: string): Literal {
  if (/^'.*'$/s.test(token)) return token.slice(1, -1).replaceAll("''", "'");
  if (token === 'true' || token === 'false') return token === 'true';
  if (/^\d+(\.\d+)?$/.test(token)) return Number(token);
  if (/^(\d{4}-\d\d-\d\d(T.+)?|[\da-f]{8}-[\da-f-]{27})$/.test(token)) return token;
  throw invalid(`${token} is not a value`);
}

/** A field of a list's items, such as `members.deviceId`, is the set of all their values. */
const fieldOf = (value: unknown, key: string): unknown =>
  Array.isArray(value)
    ? value.flatMap((item) => fieldOf(item, key))
    : (value as Record<string, unknown> | undefined)?.[key];

const valueAt = (row: object, property: string) =>
  property.split('.').reduce<unknown>(fieldOf, row);

export function parseFilter(text: string, filterable: readonly string[]): Test {
  const tokens = [...(text.match(TOKEN) ?? [])];

  function next(): string {
    const token = tokens.shift();
    if (token === undefined) throw invalid('it ends too soon');
    return token;
  }

  function bracketed<T>(item: () => T): T[] {
    if (next() !== '(') throw invalid('expected (');
    const items: T[] = [];
    while (tokens[0] !== ')') {
      if (items.length > 0 && next() !== ',') throw invalid('expected a comma');
      items.push(item());
    }
    next();
    return items;
  }

  function expression(): Test {
    const head = next();
    if (head === 'and' || head === 'or' || head === 'not') {
      const parts = bracketed(expression);
      if (head === 'not' ? parts.length !== 1 : parts.length < 2) {
        throw invalid(`wrong number of expressions in ${head}`);
      }
      if (head === 'and') return (row) => parts.every((part) => part(row));
      return (row) => parts.some((part) => part(row)) === (head === 'or');
    }
    const [, property = head, name = ''] = /^(.+)\.(\w+)$/.exec(head) ?? [];
    if (!filterable.includes(property)) throw invalid(`${property} is not filterable`);
    const known = FUNCTIONS.get(name);
    if (!known) throw invalid(`${name} is not a function`);
    const [arity, check] = known;
    const literals = bracketed(() => literal(next()));
    if (arity === 'some' ? literals.length === 0 : literals.length !== arity) {
      throw invalid(`wrong number of arguments to ${name}`);
    }
    return (row) => check(valueAt(row, property), literals);
  }

  const test = expression();
  if (tokens.length > 0) throw invalid(`unexpected ${next()}`);
  return test;
}
