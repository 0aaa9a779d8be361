// The controller's field validators. A field that they do not list is stored as it is sent.
import { isDeepStrictEqual } from 'node:util';
import type { Fields } from '../../network/collections.ts';
import { isRecord } from '../../network/releases/schema.ts';
import { InvalidField } from '../api.ts';
import { PATTERNS, RULES } from './validators.generated.ts';

interface Rule {
  type: string;
  /** A number is a position in `PATTERNS`. */
  pattern?: string | number;
  oneOf?: (string | number)[];
  ranges?: [number, number][];
  length?: [number, number];
  empty?: boolean;
  orNumber?: boolean;
  readOnly?: boolean;
  /** Its value on a new controller. */
  fresh?: unknown;
}

const parsed = new Map<string, Map<string, Rule>>();

/** By field name: `a.b` is inside the object `a`, and `a[].b` inside each item of the list `a`. */
function rulesOf(collection: string): Map<string, Rule> {
  const rules =
    parsed.get(collection) ??
    new Map(Object.entries(JSON.parse(RULES[collection] ?? '{}') as Record<string, Rule>));
  parsed.set(collection, rules);
  return rules;
}

const patternOf = ({ pattern }: Rule) =>
  typeof pattern === 'number' ? PATTERNS[pattern] : pattern;

function passes(rule: Rule, value: unknown): boolean {
  const type = rule.type.replace('[]', '');
  if (type === 'boolean') return typeof value === 'boolean';
  if (type === 'object') return isRecord(value);
  if (value === '' && rule.empty) return true;
  if (typeof value !== 'string' && typeof value !== 'number') return false;
  if (type === 'string' && typeof value === 'number' && !rule.orNumber) return false;
  // Validators see text, so 20 and "20" are alike to them.
  const text = String(value);
  const pattern = patternOf(rule);
  if (pattern !== undefined && !new RegExp(`^(?:${pattern})$`).test(text)) return false;
  if (pattern === undefined && type === 'integer' && !/^-?\d+$/.test(text)) return false;
  if (rule.length && (text.length < rule.length[0] || text.length > rule.length[1])) return false;
  if (rule.oneOf) return rule.oneOf.map(String).includes(text);
  return rule.ranges?.some(([least, most]) => +text >= least && +text <= most) ?? true;
}

function check(rules: Map<string, Rule>, field: string, value: unknown): void {
  const rule = rules.get(field);
  if (!rule || rule.readOnly || rule.type === 'array') return;
  const refusal = () => new InvalidField(field, patternOf(rule) ?? rule.oneOf?.join('|') ?? '');
  const isList = rule.type.endsWith('[]');
  if (isList !== Array.isArray(value)) throw refusal();
  for (const item of [value].flat()) {
    if (!passes(rule, item)) throw refusal();
    for (const [key, inner] of Object.entries(isRecord(item) ? item : {})) {
      check(rules, `${field}${isList ? '[]' : ''}.${key}`, inner);
    }
  }
}

/** Refuses the first field that fails. One sent back as it is stored is not checked again. */
export function validate(collection: string, sent: Fields, stored: Fields = {}): void {
  for (const [field, value] of Object.entries(sent)) {
    if (!isDeepStrictEqual(value, stored[field])) check(rulesOf(collection), field, value);
  }
}

const SERVER_OWNED = /^(_id|site_id|external_id|attr_(hidden|hidden_id|no_delete|no_edit))$/;

/** Whether the controller alone sets this field, whatever a request says. */
export const isServerOwned = (collection: string, field: string) =>
  SERVER_OWNED.test(field) || rulesOf(collection).get(field)?.readOnly === true;

/** The fields of a new controller's own object. */
export function freshRow(collection: string): Fields {
  const row: Fields = {};
  for (const [field, { fresh }] of rulesOf(collection)) {
    if (fresh === undefined || field.includes('[]')) continue;
    const [outer = '', inner] = field.split('.');
    const value = structuredClone(fresh);
    row[outer] = inner ? Object.assign(row[outer] ?? {}, { [inner]: value }) : value;
  }
  return row;
}
