import fc from 'fast-check';
import { createHmac, hash } from 'node:crypto';
import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { hmacOf } from '../../../src/core/audit/hmac.ts';
import { claimedHash, sealLine } from '../../../src/core/audit/line.ts';
import { GENESIS, recordOf } from '../../../src/core/audit/record.ts';
import { skimSigned } from '../../../src/core/audit/skim.ts';
import { checkExport } from '../../../src/core/features/audit/exported.ts';

const RUNS = { seed: 3, numRuns: 300 };
const notes = fc.array(fc.string({ unit: 'binary' }), { minLength: 2, maxLength: 8 });
const keys = fc.constantFrom(undefined, 'a chain key');

function chainOf(texts, key, lines = []) {
  for (const note of texts) {
    const prev_hash = lines.length > 0 ? claimedHash(lines.at(-1)) : GENESIS;
    const link = { seq: lines.length + 1, prev_hash, timestamp: '2026-03-01T00:00:00.000Z' };
    const event = {
      callId: 'c',
      eventType: 'admin',
      operation: 'o',
      door: 'cli',
      result: 'success',
    };
    lines.push(sealLine(JSON.stringify(recordOf({ ...event, parameters: { note } }, link)), key));
  }
  return lines;
}

/** In small pieces, so that characters and lines straddle them. */
function check(lines, options) {
  const bytes = Buffer.from(`${lines.join('\n')}\n`);
  const pieces = [];
  for (let at = 0; at < bytes.length; at += 199) pieces.push(bytes.subarray(at, at + 199));
  return checkExport(Readable.from(pieces), options);
}

/** Each takes a chain, the index to damage and a spare number. */
const CHANGES = {
  'an edited character': (lines, at, spare) => {
    const characters = [...lines[at]];
    const index = spare % characters.length;
    return lines.with(at, characters.with(index, characters[index] === '7' ? '8' : '7').join(''));
  },
  'a removed character': (lines, at, spare) => {
    const characters = [...lines[at]];
    return lines.with(at, characters.toSpliced(spare % characters.length, 1).join(''));
  },
  'a deletion': (lines, at) => lines.toSpliced(at, 1),
  'an inserted copy of another': (lines, at, spare) =>
    lines.toSpliced(at, 0, lines[(at + 1 + (spare % (lines.length - 1))) % lines.length]),
};

const property = (...parts) => fc.assert(fc.asyncProperty(notes, keys, ...parts), RUNS);

describe('a chain', () => {
  it('verifies whatever text its records hold', () =>
    property(async (texts, key) => {
      const lines = chainOf([...texts, '\u2028\r\n","hash":"'], key);
      const head = claimedHash(lines.at(-1));
      const expected = { ok: true, records: lines.length, head, problems: [] };
      expect(await check(lines, { key, head })).toMatchObject(expected);
    }));

  it.each(Object.keys(CHANGES))('names the record at %s', (kind) =>
    property(fc.nat(), fc.nat(), async (texts, key, position, spare) => {
      const lines = chainOf(texts, key);
      const at = position % lines.length;
      const head = claimedHash(lines.at(-1));
      const { ok, problems } = await check(CHANGES[kind](lines, at, spare), { key, head });
      expect([ok, problems[0].seq]).toEqual([false, at + 1]);
    }),
  );

  it('names the earlier of two swapped records', () =>
    property(fc.nat(), fc.nat(), async (texts, key, one, other) => {
      const lines = chainOf(texts, key);
      const [a, b] = [one % lines.length, other % lines.length];
      fc.pre(a !== b);
      const { problems } = await check(lines.with(a, lines[b]).with(b, lines[a]), { key });
      expect(problems[0].seq).toBe(Math.min(a, b) + 1);
    }));

  it('catches a record that was edited and hashed again', () =>
    property(fc.nat(), async (texts, key, position) => {
      const lines = chainOf(texts, key);
      const at = position % lines.length;
      const covered = lines[at].slice(0, -75).replace('"success"', '"denied"');
      const forged = `${covered},"hash":"${hash('sha256', covered)}"}`;
      const head = claimedHash(lines.at(-1));
      const { problems } = await check(lines.with(at, forged), { key, head });
      // Without a key, only the next link can show it.
      expect(problems[0].seq).toBe(key ? at + 1 : at + 2);
    }));

  it('never accepts a rewrite made without its key, whatever is signed afterwards', () =>
    property(fc.nat(), async (texts, forgersKey, position) => {
      const kept = position % texts.length;
      const lines = chainOf(texts.slice(0, kept), 'the real key');
      chainOf(texts.slice(kept), forgersKey, lines);
      const adoption = {
        seq: lines.length + 1,
        prev_hash: claimedHash(lines.at(-1)),
        event_type: 'system',
        operation: 'records_adopted',
        details: { through: claimedHash(lines.at(-1)) },
      };
      lines.push(sealLine(JSON.stringify(adoption), forgersKey));
      chainOf(['an honest call'], 'the real key', lines);
      const { problems } = await check(lines, { key: 'the real key' });
      expect(problems).toMatchObject([{ seq: kept + 1, code: 'signature' }]);
    }));
});

describe("verification's shortcuts", () => {
  const texts = fc.string({ unit: 'binary', size: 'medium' });

  it("sign as Node's own HMAC does, whatever the length of the key", () => {
    const anyKey = fc.oneof(
      texts,
      fc.integer({ min: 62, max: 66 }).map((size) => 'k'.repeat(size)),
    );
    const agree = (key, several) => {
      for (const text of [...several, '\ud800']) {
        expect(hmacOf(text, key)).toBe(createHmac('sha256', key).update(text).digest('hex'));
      }
    };
    fc.assert(fc.property(anyKey, fc.array(texts), agree), RUNS);
  });

  it('read the fields that parsing does, whatever is nested in a record', () => {
    const words = fc.oneof(texts, fc.constantFrom('result', '"result', '"result":"denied"', 'a-1'));
    const nested = fc.dictionary(words, words, { maxKeys: 3 });
    const events = fc.record({
      callId: words,
      parentId: fc.option(words, { nil: undefined }),
      eventType: fc.constantFrom('tool_call', 'admin', 'system'),
      result: fc.constantFrom('attempt', 'dry_run'),
      parameters: nested,
      details: nested,
    });
    const link = { seq: 41, prev_hash: GENESIS, timestamp: '2026-03-01T00:00:00.000Z' };
    const agree = (event) => {
      const line = sealLine(JSON.stringify(recordOf(event, link)), 'key');
      const details = event.eventType === 'system' && { details: event.details };
      expect(skimSigned(line)).toMatchObject({
        ...link,
        call_id: event.callId,
        result: event.result,
        ...details,
      });
    };
    fc.assert(fc.property(events, agree), { ...RUNS, numRuns: 1000 });
  });
});
