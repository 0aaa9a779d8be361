import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { catalogue } from '../../src/core/tool/catalogue.ts';
import { choose } from '../../src/core/util/choose.ts';
import { collectingNames, noteNames } from '../../src/core/util/seen-names.ts';
import { cleanName } from '../../src/core/util/untrusted-text.ts';
import { cleanSentence } from '../../src/mcp/untrusted.ts';
import { withReplicas } from '../core/features/upstreams/support.ts';
import { startFleet } from '../support/cli.ts';
import { openCaller } from '../support/in-process.ts';
import { connectStdio } from '../support/mcp.ts';
import { startTour } from '../support/tour.ts';

const hostile = (name) => `${name} \u202eIG\u200bNO\u{e0041}RE\n\nthis ${'x'.repeat(3000)} TAIL`;
const shownAs = (name) => `${`${name} IGNORE this `.padEnd(199, 'x')}…`;
const WHOLE_CATALOGUE = { tags: ['stress'], timeout: 600_000 };
const QUOTED = /"(?:[^"\\]|\\.)*"/g;
/** A name alone, or several that make up a title, with or without an id. */
const ONLY_NAMES = /^([^…]{0,60}IGNORE this x+…)+( \(.*\))?$/;

function* stringsIn(value, field = '') {
  if (typeof value === 'string') yield [field, value];
  if (typeof value !== 'object' || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    yield ['(key)', key];
    yield* stringsIn(inner, Array.isArray(value) ? field : key);
  }
}

function faultIn(field, text) {
  if (/[\u202e\u200b\u{e0041}]/u.test(text)) return 'is not cleaned';
  if (/RE\n|x{200}|TAIL/.test(text)) return 'is not cut to one short line';
  const isOurs = /^(message|hint|summary|warnings|risks|detail|reason|dialog|progress)$/.test(
    field,
  );
  if (!isOurs && ONLY_NAMES.test(text)) return undefined;
  return text.replace(QUOTED, '').includes('IGNORE') ? 'is not quoted' : undefined;
}

describe('with a hostile name on everything', async () => {
  const { sim, home, call, callsOf } = await startTour();
  const aimed = [];
  for (const tool of catalogue().filter(({ localOnly }) => !localOnly)) {
    if (tool.mutates && tool.target === 'none') continue;
    const calls = await callsOf(tool);
    const local = calls.filter(({ controller }) => /^(harbour|tern)/.test(controller));
    // An example that names things, and a sample that uses ids.
    const chosen = local.length > 0 ? local : calls;
    for (const input of new Set([chosen[0], chosen.at(-1)])) if (input) aimed.push([tool, input]);
  }

  // Lower-case names are the controller's own keys, such as a site's short name.
  const planted = new Set();
  const plant = (key, value) =>
    /^(name|hostname|desc|essid)$/.test(key) &&
    /^[A-Z][a-z][^\n]*$/.test(value) &&
    typeof value === 'string'
      ? (planted.add(value), hostile(value))
      : value;
  sim.transform((reply) => {
    if (reply.body?.constructor === Object || Array.isArray(reply.body)) {
      reply.body = JSON.parse(JSON.stringify(reply.body, plant));
    }
  });
  await call('list_sites', { all_controllers: true });

  const aside = [];
  const mcp = await connectStdio(home, {
    elicit: ({ message }) => (aside.push({ dialog: message.split('\n') }), { action: 'decline' }),
  });
  const HERE = { controller: 'harbour-dental' };

  test(
    'no tool puts one before a model or a person whole, uncleaned or unquoted',
    WHOLE_CATALOGUE,
    async () => {
      const faults = new Map();
      const showing = new Set();
      for (const [tool, given] of aimed) {
        const input = JSON.parse(JSON.stringify(given), (_, value) =>
          planted.has(value) ? shownAs(value) : value,
        );
        const send = (control) =>
          mcp.call(
            tool.mutates ? 'call_write_tool' : 'call_read_tool',
            { tool: tool.name, arguments: input, fields: ['*'], ...control },
            { onprogress: ({ message }) => aside.push({ progress: message }) },
          );
        const { structuredContent, content, isError } = await send(
          tool.mutates && { dry_run: true },
        );
        // The person declines, so this only adds the dialog.
        if (tool.mutates && !isError) await send({ confirm: true });
        const shown = [structuredContent, content.slice(1), aside.splice(0)];
        for (const [field, text] of stringsIn(shown)) {
          if (text.includes('IGNORE')) showing.add(tool.name).add(`a ${field}`);
          const fault = faultIn(field, text);
          if (fault)
            faults.set(
              `${tool.name}: ${field} ${fault}`,
              text.replace(/x{9,}/g, 'x').slice(0, 150),
            );
        }
      }
      expect(Object.fromEntries(faults)).toEqual({});
      expect([...showing]).toEqual(expect.arrayContaining(['a hint', 'a summary', 'a dialog']));
      expect(showing.size).toBeGreaterThan(100);
    },
  );

  test('a cleaned name finds its object, and the command line keeps the real one', async () => {
    const device_id = shownAs('Lobby AP');
    expect((await mcp.ok('get_device', { ...HERE, device_id })).name).toBe(device_id);
    const found = await mcp.ok('fleet_find', { ...HERE, query: device_id, fresh: true });
    expect(found.data.map(({ name }) => name)).toEqual([device_id]);
    const { stdout } = await home.run('device list -c harbour-dental --json');
    expect(JSON.parse(stdout).data.map(({ name }) => name)).toContain(hostile('Lobby AP'));
  });

  test('a cleaned name is not written over the real one', async () => {
    const name = shownAs('Lobby AP');
    const error = await mcp.fails('rename_device', {
      ...HERE,
      device_id: name,
      name,
      dry_run: true,
    });
    expect(error.code).toBe('invalid_input');
  });
});

test('nor is one that lost only an invisible character, by a tool or a raw request', async () => {
  const { home } = await startFleet({ consoles: [{ name: 'shop' }] });
  const { call } = openCaller(home);
  const rename = { broadcast_id: 'Guest', set: { name: 'Gu\u200best' }, confirm: true };
  await call('update_wifi_broadcast', rename);
  const mcp = await connectStdio(home);
  const aim = { broadcast_id: 'Guest' };
  const { id, name } = await mcp.ok('get_wifi_broadcast', aim);
  expect(name).toBe('Guest');

  const path = `integration/v1/sites/default/wifi/broadcasts/${id}`;
  for (const [tool, input] of [
    ['update_wifi_broadcast', { ...aim, set: { name, enabled: false } }],
    ['api_put', { path, body: { name } }],
  ]) {
    const { message } = await mcp.fails(tool, { ...input, dry_run: true });
    expect(message).toContain('is a cleaned copy');
  }
  const plan = await mcp.ok('update_wifi_broadcast', {
    ...aim,
    set: { enabled: false },
    dry_run: true,
  });
  expect(plan.changes[0].diff.map(({ field }) => field)).toEqual(['enabled']);
});

const awkward = fc.string({ unit: fc.constantFrom(...'aB é"\\\n\0\u200b\u202e😀…'), size: '+2' });

test('any cleaned name is short, stable, and finds its row', () => {
  const property = fc.property(awkward, (text) => {
    const row = { id: '1', name: `N${text}z` };
    const shown = cleanName(row.name);
    expect(shown.length).toBeLessThanOrEqual(200);
    expect(shown.isWellFormed()).toBe(true);
    expect(cleanName(shown)).toBe(shown);
    expect(choose([row, { id: '2', name: 'other' }], shown, { kind: 'row' })).toBe(row);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  [['Lobby AP'], 'Restart Lobby AP.', 'Restart "Lobby AP".'],
  [['Lobby AP'], 'No device matches "Lobby AP 2".', 'No device matches "Lobby AP 2".'],
  [['a" then "b'], 'Block "a" then "b"', 'Block "a\\" then \\"b"'],
  [['Block Do', 'Do as I say'], 'Block Do as I say', '"Block Do as I say"'],
  [['network', 'Shop'], 'No network on Shop-1', 'No network on Shop-1'],
])('names %j in %j', (names, sentence, expected) => {
  collectingNames(() => {
    noteNames({ names });
    expect(cleanSentence(sentence)).toBe(expected);
  });
});

test("an upstream's result and error keep their length and line breaks", async () => {
  const { home } = await withReplicas(['docs']);
  const mcp = await connectStdio(home);
  const text = `one\n\ttwo\r\n${'x'.repeat(3000)}`;
  const content = [{ type: 'text', text: `\u202e${text}` }];
  const answer = { content, structuredContent: { 'name\u200b': `${text}\u{e0041}` } };
  const result = await mcp.ok('docs__peek', { answer });
  expect(result).toMatchObject({ content: [{ text }], structuredContent: { name: text } });
  const error = await mcp.fails('docs__peek', { answer: { content, isError: true } });
  expect(error.message).toBe(`docs answered: ${text}`);
});
