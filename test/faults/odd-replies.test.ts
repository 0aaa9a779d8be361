// Firmware drops, empties and retypes fields without notice. Every tool meets such replies here,
// and what it returns is rendered as the CLI and the MCP server would.
// @module-tag stress
import { describe, expect, test, vi } from 'vitest';
import { render } from '../../src/cli/render/render.ts';
import { catalogue } from '../../src/core/tool/catalogue.ts';
import { isObject } from '../../src/core/util/values.ts';
import { compact } from '../../src/mcp/compact.ts';
import { Random } from '../../src/simulator/state/random.ts';
import { specOf } from '../support/examples.ts';
import { startTour } from '../support/tour.ts';

// Protect's ten requests a second have no setting, and would make this take many minutes.
vi.mock('../../src/core/unifi/rate-limits.ts', () => ({ limitsFor: () => [] }));

/** `undefined` drops the field. The text is at once an unknown state, no number and no date. */
const ODD_VALUES = [undefined, null, 'NEW_IN_FIRMWARE', '', -1, 1e30, true, [], [null], { odd: 1 }];
const IDENTITY = /^(_?id|mac|macAddress|name|desc|internalReference)$/;
const MISPRINTED = /\bundefined\b|\bNaN\b|\[object Object\]|Invalid Date/;
const ROUNDS = Number(process.env.ODD_ROUNDS ?? 4);
const SCREEN = { width: 100, colour: false };

const { sim, callsOf, attempt } = await startTour({ UNIFI_USAGE: 'false' });
const tools = catalogue().filter((tool) => tool.target !== 'none' && !specOf(tool)?.follows);
/** Why each tool that never answered did not. */
const unanswered = new Map();

/** Replaces each field, at any depth, by what `odd` gives for it. */
function spoil(value, odd) {
  if (Array.isArray(value)) return value.map((item) => spoil(item, odd));
  if (!isObject(value)) return value;
  const fields = Object.entries(value).map(([name, inner]) => [name, odd(name, spoil(inner, odd))]);
  return { ...Object.fromEntries(fields), newInFirmware: { nested: [1] } };
}

const byChance = (random, share) => (_, value) =>
  random.integer(1, 100) <= share ? random.pick(ODD_VALUES) : value;

/** Rows that are no rows, and copies of a good one that keep nothing but an identity of their own. */
function oddRows(good) {
  const copies = ODD_VALUES.map((odd, index) => {
    const renamed = (text) => `${text.slice(0, -2)}e${index}`;
    const leaves = spoil(good, (_, value) =>
      isObject(value) || Array.isArray(value) ? value : odd,
    );
    const identity = Object.entries(good)
      .filter(([name, value]) => IDENTITY.test(name) && typeof value === 'string')
      .map(([name, value]) => [name, renamed(value)]);
    const anonymous = spoil(good, () => odd);
    return [anonymous, { ...(index % 2 ? leaves : anonymous), ...Object.fromEntries(identity) }];
  });
  return [null, 7, 'text', [], {}, ...copies.flat()];
}

function withOddRows(body) {
  if (Array.isArray(body)) return isObject(body[0]) ? [...body, ...oddRows(body[0])] : body;
  if (!isObject(body) || !Array.isArray(body.data) || body.totalCount > body.count) return body;
  const data = withOddRows(body.data);
  return {
    ...body,
    data,
    ...('totalCount' in body && { count: data.length, totalCount: data.length }),
  };
}

/** The envelope is left alone, since a reply without one is refused before any field is read. */
function withOddFields(body, odd) {
  const enveloped = isObject(body) && 'data' in body;
  return enveloped ? { ...body, data: spoil(body.data, odd) } : spoil(body, odd);
}

async function attemptWith(change, tool, input) {
  const restore = sim.transform((reply, { path }) => {
    if (reply.status < 300 && !reply.stream && !path.endsWith('/login'))
      reply.body = change(reply.body);
  });
  return attempt(tool, input).finally(restore);
}

async function expectSound(outcome, context) {
  const { error, tool, result, previewed } = outcome;
  const failures = error ? [error] : [result.errors ?? []].flat();
  const crash = failures.find((failure) => failure?.code === 'internal');
  expect(crash && (crash.cause?.cause?.stack ?? crash.message), context).toBeUndefined();
  if (error) return;
  compact(outcome);
  const view = (!previewed && specOf(tool)?.view) || {};
  await render(result, view, { format: 'csv', screen: SCREEN });
  const { stdout, notes } = await render(result, view, { format: 'table', screen: SCREEN });
  const shown = [stdout, ...notes, JSON.stringify(result), ...outcome.beside].join('\n');
  const at = shown.search(MISPRINTED);
  expect(at < 0 ? undefined : shown.slice(Math.max(0, at - 60), at + 40), context).toBeUndefined();
}

/** The first call that works on sound replies, for each kind of connection. A write is only previewed. */
async function workingCalls(tool) {
  const working = new Map();
  for (const given of await callsOf(tool)) {
    const input = tool.mutates ? { ...given, dry_run: true } : given;
    if (working.has(input.controller)) continue;
    const sound = await attempt(tool, input);
    await expectSound(sound, JSON.stringify(input));
    if (!sound.error) working.set(input.controller, { input, sound });
    else if (!unanswered.has(tool)) unanswered.set(tool, sound.error.message);
  }
  if (working.size > 0) unanswered.delete(tool);
  return working.values();
}

describe('odd replies', () => {
  test.each(tools.map((tool) => [tool.name, tool]))('do not break %s', async (name, tool) => {
    for (const { input, sound } of await workingCalls(tool)) {
      const context = JSON.stringify(input);
      const padded = await attemptWith(withOddRows, tool, input);
      await expectSound(padded, `odd rows, ${context}`);
      const lists =
        name.startsWith('list_') || (tool.target === 'fleet' && 'count' in sound.result);
      if (name === 'export_config') {
        // Half a site, applied with --prune, would delete the rest. So it is whole, or named.
        const { count, errors } = padded.result;
        expect(count >= sound.result.count || errors.length > sound.result.errors.length).toBe(
          true,
        );
        // Added rows may fairly make "the only workspace" one of several.
      } else if (lists && padded.error?.code !== 'ambiguous') {
        expect(padded.error?.message, context).toBeUndefined();
        expect(padded.result.count, context).toBeGreaterThanOrEqual(sound.result.count);
      }

      for (let round = 0; round < ROUNDS; round++) {
        const odd = byChance(new Random(`${name} ${round}`), round % 2 ? 40 : 10);
        const spoilt = await attemptWith((body) => withOddFields(body, odd), tool, input);
        await expectSound(spoilt, `round ${round}, ${context}`);
      }
      const after = await attempt(tool, input);
      expect(after.error?.message, `once replies are sound again, ${context}`).toBeUndefined();
    }
  });

  test('were put to nearly every read', () => {
    const reads = tools.filter(({ mutates }) => !mutates);
    const missed = reads.filter((tool) => unanswered.has(tool));
    const reasons = missed.map((tool) => `${tool.name}: ${unanswered.get(tool)}`).join('\n');
    expect(missed.length, reasons).toBeLessThan(reads.length / 10);
  });
});
