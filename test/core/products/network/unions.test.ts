// Our own check of a body against the outside validator's, in every variant of every union.
import { describe, expect, test } from 'vitest';
import { deriveOlderReleases, deriveShapes } from '../../../../scripts/derive-schemas.js';
import {
  networkShapes,
  olderReleases,
} from '../../../../src/core/products/network/schemas.generated.ts';
import { protectShapes } from '../../../../src/core/products/protect/schemas.generated.ts';
import { setAt } from '../../../../src/core/resources/edits.ts';
import { problemsOf } from '../../../../src/core/resources/schema.ts';
import { haveSpecs, networkReleases, readSpec, requestViolations } from '../../../support/specs.ts';

const ID = '88f7af54-98f8-306a-a1c7-c9349722b1f6';
const ZONES = { sourceFirewallZoneId: ID, destinationFirewallZoneId: ID };

const variant = (shape, name) => ({ ...least(shape.variants[name]), [shape.tag]: name });

/** The least value that a shape accepts. `nth` makes the items of a list differ. */
function least(shape, nth = 0) {
  if (shape.variants) return variant(shape, Object.keys(shape.variants)[0]);
  if (shape.values) return shape.values[nth];
  if (shape.format === 'date') return '2030-12-31';
  if (shape.type === 'string') return ID.padEnd(shape.minLength).slice(0, shape.maxLength);
  if (shape.type === 'boolean') return true;
  if (shape.type === 'array') {
    return Array.from({ length: shape.minItems ?? 0 }, (_, at) => least(shape.items, at));
  }
  if (shape.type === 'integer' || shape.type === 'number') return (shape.minimum ?? 1) + nth;
  return Object.fromEntries((shape.required ?? []).map((key) => [key, least(shape.fields[key])]));
}

/** Each place in a body, in each variant, with the least body that has a value there. */
function* places(shape, path = [], around = (value) => value, own = least(shape)) {
  if (shape.variants) {
    for (const [name, inner] of Object.entries(shape.variants)) {
      const tagged = { ...inner, tag: shape.tag };
      yield* places({ ...tagged, name }, path, around, variant(shape, name));
    }
    return;
  }
  yield { shape, path, body: around(own) };
  const parts = shape.items ? { 0: shape.items } : (shape.fields ?? {});
  for (const [key, inner] of Object.entries(parts).filter(([key]) => key !== shape.tag)) {
    yield* places(inner, [...path, key], (value) => around(setAt(own, [key], value)));
  }
}

/** Edits that each break a value of this shape, as a path below it and what to put there. */
const faultsOf = ({ tag, required = [], values, minimum, maximum, format }) =>
  [
    tag && [[tag], 'BOGUS'],
    ...required.map((key) => [[key], null]),
    values && [[], 'BOGUS'],
    minimum !== undefined && [[], minimum - 1],
    maximum !== undefined && [[], maximum + 1],
    format && [[], format === 'date' ? '2030-02-30' : 2 ** 31],
  ].filter(Boolean);

/** The tags of the unions that the spec's request bodies lead to, found without our derivation. */
function tagsIn(spec) {
  const [tags, seen] = [new Set(), new Set()];
  const visit = (node) => {
    if (typeof node !== 'object' || node === null || seen.has(node)) return;
    seen.add(node);
    const { propertyName, mapping = {} } = node.discriminator ?? {};
    for (const name of Object.keys(mapping)) tags.add(`${propertyName}=${name}`);
    for (const ref of [node.$ref ?? [], Object.values(mapping)].flat()) {
      visit(spec.components.schemas[decodeURIComponent(ref.split('/').pop())]);
    }
    Object.values(node).forEach(visit);
  };
  for (const item of Object.values(spec.paths)) {
    for (const { requestBody } of Object.values(item)) visit(requestBody);
  }
  return [...tags];
}

test.skipIf(!haveSpecs)("the older releases' shapes are those that their specs give today", () => {
  expect(olderReleases).toEqual(deriveOlderReleases(networkReleases()));
});

describe.skipIf(!haveSpecs).each([
  ['network', networkShapes],
  ['protect', protectShapes],
])('the shapes of %s', (application, shapes) => {
  test('are those that the spec gives today', () => {
    expect(shapes).toEqual(deriveShapes(readSpec(application)));
  });

  test('have every variant that the spec names', () => {
    const ours = Object.values(shapes)
      .flatMap((shape) => [...places(shape)])
      .map(({ shape }) => `${shape.tag}=${shape.name}`);
    expect(tagsIn(readSpec(application)).filter((tag) => !ours.includes(tag))).toEqual([]);
  });

  test.each(Object.entries(shapes))('judge %s as the validator does', (operation, whole) => {
    const [method, template] = operation.split(' ');
    const path = `/proxy/${application}/integration${template.replaceAll('{id}', ID)}`;
    const query = template.endsWith('policies/ordering') ? ZONES : {};
    // The text that `least` makes up fits no pattern, and the path's ids are not on trial.
    const theirs = (body) =>
      requestViolations({ method, path, query, body }).filter(
        (one) => !/: path |pattern/.test(one),
      );
    const ours = (body) =>
      problemsOf(whole, body).filter(({ message }) => !/matching/.test(message));

    const disagreements = [...places(whole)].flatMap(({ shape, path: at, body }) => {
      const missed = faultsOf(shape).flatMap(([below, value]) => {
        const broken = setAt(body, [...at, ...below], value);
        const caught = [theirs(broken), problemsOf(whole, broken)].map(({ length }) => length > 0);
        return caught.includes(false) ? [{ broken: JSON.stringify(broken), caught }] : [];
      });
      return [...theirs(body), ...ours(body), ...missed];
    });
    expect(disagreements.slice(0, 5)).toEqual([]);
  });
});
