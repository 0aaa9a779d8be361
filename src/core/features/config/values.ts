// Gives a value from a file the type that its flag or field takes, or says why it cannot.
import type { Flag } from '../../resources/edits.ts';
import { problemsOf, type Schema, shapesAt } from '../../resources/schema.ts';
import { isSecretField, secretsIn } from '../../util/redact.ts';
import { booleanIn } from '../../util/spelling.ts';
import type { SecretReference } from './model.ts';
import { suggestion } from './problems.ts';
import { ValueFault } from './variables.ts';
import type { YamlNode, YamlScalar } from './yaml-tree.ts';

export const SECRET_REFERENCE = /^(env|file):(\S.*)$/;

function secretOf(node: YamlNode): SecretReference {
  if (node.kind === 'scalar' && SECRET_REFERENCE.test(node.text)) return { $secret: node.text };
  throw new ValueFault('A secret cannot be written in a file. Use env:NAME or file:PATH.');
}

const asText = ({ text, value }: YamlScalar) => (value === null ? null : text);
const asNumber = ({ text }: YamlScalar) =>
  /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : undefined;
export const asBoolean = ({ text }: YamlScalar) => booleanIn(text);

type Reading = (scalar: YamlScalar) => unknown;

function read(node: YamlNode, reading: Reading): unknown {
  if (node.kind === 'scalar') return reading(node);
  if (node.kind === 'list') return node.items.map((item) => read(item, reading));
  return Object.fromEntries([...node.entries].map(([key, one]) => [key, read(one, reading)]));
}

/** Text is tried first, so that `no`, `2024` and `007` stay as typed wherever text is allowed. */
export function flagValue({ schema }: Flag, node: YamlNode): unknown {
  if (schema.meta()?.writeOnly === true) return secretOf(node);
  const readings = [asText, asNumber, asBoolean].map((reading) => read(node, reading));
  const candidates =
    node.kind === 'scalar' ? [...readings, ...readings.map((one) => [one])] : readings;
  const issues = [];
  for (const candidate of candidates) {
    const { success, data, error } = schema.safeParse(candidate);
    if (success) return data;
    issues.push(...error.issues);
  }
  const { message = '' } = issues.find(({ code }) => code !== 'invalid_type') ?? issues[0] ?? {};
  throw new ValueFault(`${message.replace(/^Invalid \w+: |, received \w+$/g, '')}.`);
}

function typed(node: YamlNode, shapes: Schema[], path: string): unknown {
  if (node.kind === 'list') {
    const items = shapes.flatMap((shape) => shape.items ?? []);
    return node.items.map((item) => typed(item, items, path));
  }
  if (node.kind === 'map') {
    const entries = [...node.entries].map(([key, one]) => {
      const inner = shapes.flatMap((shape) => shapesAt(shape, [key]));
      return [key, typed(one, inner, `${path}.${key}`)];
    });
    return Object.fromEntries(entries);
  }
  const value = typedScalar(node, new Set(shapes.map(({ type }) => type)));
  if (typeof value === 'boolean' || value === null || value === '') return value;
  const isReference = isSecretField(path) && SECRET_REFERENCE.test(node.text);
  return isReference || secretsIn({ [path]: value }).length > 0 ? secretOf(node) : value;
}

function typedScalar(node: YamlScalar, types: Set<Schema['type']>): unknown {
  const isNumeric = types.has('integer') || types.has('number');
  if (node.value === null) return null;
  if (types.has('string')) return isNumeric || types.has('boolean') ? node.value : node.text;
  if (types.has('boolean')) return asBoolean(node) ?? node.value;
  if (isNumeric) return asNumber(node) ?? node.value;
  // With no type to go by, a number is one only if nothing of its spelling would be lost.
  return JSON.stringify(node.value) === node.text ? node.value : node.text;
}

function fieldNames(shape: Schema): string[] {
  return [
    ...Object.keys(shape.fields ?? {}),
    ...Object.values(shape.variants ?? {}).flatMap(fieldNames),
  ];
}

export function fieldValue(schema: Schema, path: string, node: YamlNode): unknown {
  const steps = path.split('.');
  const shapes = shapesAt(schema, steps);
  const value = typed(node, shapes, path);
  if (shapes.length === 0) refuseMisspelling(schema, steps);
  if (value === null || JSON.stringify(value).includes('"$secret"')) return value;
  const verdicts = shapes.map((shape) =>
    problemsOf(shape, value).find(({ kind }) => kind === 'wrong'),
  );
  const [first] = verdicts;
  if (first && verdicts.every(Boolean)) {
    throw new ValueFault(`${first.path.join('.') || 'It'} ${first.message}.`);
  }
  return value;
}

/** The classic API's schemas are open, as a newer controller may have fields that they lack. */
function refuseMisspelling(schema: Schema, steps: string[]): void {
  const unknown = steps.findIndex((_, at) => shapesAt(schema, steps.slice(0, at + 1)).length === 0);
  const parents = shapesAt(schema, steps.slice(0, unknown));
  const known = parents.flatMap(fieldNames);
  if (known.length === 0 || parents.some(({ open }) => open)) return;
  throw new ValueFault(
    `There is no such field. ${suggestion(steps[unknown] ?? '', [...new Set(known)])}`,
  );
}
