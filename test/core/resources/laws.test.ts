// What must hold for every resource, whoever declares it.
// @module-tag stress
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ClassicAdapter } from '../../../src/core/resources/classic-adapter.ts';
import { related } from '../../../src/core/resources/conform.ts';
import { ResourceEditor } from '../../../src/core/resources/editor.ts';
import { setAt } from '../../../src/core/resources/edits.ts';
import { loadSpec, splitClassic } from '../../../src/core/resources/loaded-spec.ts';
import { allResources, loadResource } from '../../../src/core/resources/registry.ts';
import { diffFields } from '../../../src/core/tool/diff.ts';

import { withChanges } from '../../../src/core/util/objects.ts';
import { isSecretField } from '../../../src/core/util/redact.ts';
import { Home } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';

const { runtime } = openCaller(new Home());
const resources = await allResources(runtime);
const RUNS = { seed: 15, numRuns: 100 };

test('every reference names a resource, every secret is redacted, and no section is shared', async () => {
  for (const { references = {}, secrets = [] } of resources) {
    for (const to of Object.values(references)) await loadResource(runtime, to.resource ?? to);
    expect(secrets.filter((path) => !isSecretField(path))).toEqual([]);
  }
  const sections = resources.flatMap(({ section }) => section ?? []);
  expect(sections).toEqual([...new Set(sections)]);
  expect(sections).toContain('wifi');
});

const WORDS = ['Staff', '10.0.9.1/24', '10.0.9.7', '80', '8000-8080', '_sip._tcp.example.com'];

/** Values of the validators' types. They need not make sense together. */
function valuesOf({ values, type, items = {}, fields, minimum = 1, maximum = 4000 }) {
  if (values) return fc.constantFrom(...values);
  if (type === 'boolean') return fc.boolean();
  if (type === 'integer' || type === 'number')
    return fc.integer({ min: minimum, max: Math.max(minimum, maximum) });
  if (type === 'array') return fc.array(valuesOf(items), { maxLength: 2 });
  if (!fields) return fc.constantFrom(...WORDS);
  const entries = Object.entries(fields).map(([name, field]) => [name, valuesOf(field)]);
  return fc.record(Object.fromEntries(entries), { requiredKeys: [], noNullPrototype: true });
}

const twoWay = resources.filter(
  ({ kind, classic, write }) => kind === 'collection' && classic && write?.classicSchema,
);

describe.each(twoWay.map((resource) => [resource.names[1], resource]))(
  '%s',
  async (_, declared) => {
    // The laws are about the mapping, so the hooks that would refuse a random row are left out.
    const resource = {
      ...declared,
      references: {},
      classic: { ...declared.classic, creation: undefined },
    };
    const { schemas, classicSchema, readOnly } = declared.write;
    const spec = await loadSpec(resource, { schemas, classicSchema, readOnly });
    const adapter = new ClassicAdapter(resource, resource.classic);
    const rows = valuesOf(spec.classicValidators).map((row) => ({
      ...adapter.state(row),
      _id: 'a1',
    }));
    const place = { site: { shortName: 'default' } };
    const collection = {
      resource,
      place,
      way: 'classic',
      adapter,
      show: (row) => adapter.show(row),
    };
    const editor = new ResourceEditor(collection, spec);

    test('lose nothing of a classic row that is translated there and back', () => {
      const law = fc.property(rows, (row) => {
        const { mapped, classic } = splitClassic(adapter.showWhole(row));
        expect(withChanges(adapter.store(mapped), {}, classic)).toMatchObject(
          adapter.sendable(row),
        );
      });
      fc.assert(law, RUNS);
    });

    test('show in the plan every field that a request changes', async () => {
      const law = fc.asyncProperty(rows, rows, fc.boolean(), async (stored, wanted, creating) => {
        const current = { id: 'a1', stored, shown: adapter.show(stored) };
        const plan = await (creating
          ? editor.planCreate(wanted, [])
          : editor.planUpdate(current, wanted));
        for (const { request, diff, data } of plan.steps) {
          const before = creating ? {} : stored;
          const listed = diff.map(({ field }) => field);
          const sent = diffFields(
            before,
            { ...before, ...request.body, _id: before._id },
            '',
            resource.sets,
          );
          const hidden = sent.filter(({ field, from, to }) => {
            if (listed.includes(field) || listed.includes(`classic.${field}`)) return false;
            // Otherwise it must be the cause of a change that is listed under another name.
            const other = creating && typeof to === 'boolean' ? !to : from;
            const shown = adapter.show(setAt(data.next, field.split('.'), other));
            const caused = diffFields(shown, adapter.show(data.next), '', resource.sets);
            return !caused.some((one) => listed.some((path) => related(path, one.field)));
          });
          expect(hidden).toEqual([]);
        }
      });
      await fc.assert(law, { ...RUNS, numRuns: 40 });
    });
  },
);
