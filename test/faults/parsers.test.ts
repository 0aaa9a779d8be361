// Every small parser, on text built from the pieces of its own grammar. A parser may refuse, but
// only with a UnifiError, and none may take more than linear time.
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseServerUrl } from '../../src/cli/remote/login.ts';
import { openLine, sealLine } from '../../src/core/audit/line.ts';
import { skimSigned } from '../../src/core/audit/skim.ts';
import { parseCollectorUrl } from '../../src/core/features/audit/forward/collector.ts';
import { ConfigProblems } from '../../src/core/features/config/problems.ts';
import { expand, UnsetVariable, ValueFault } from '../../src/core/features/config/variables.ts';
import { readYaml } from '../../src/core/features/config/yaml-tree.ts';
import { parseQuery } from '../../src/core/features/inventory/query.ts';
import { splitUrl } from '../../src/core/features/load-test/hosts.ts';
import { InputTemplate } from '../../src/core/features/rollout/variables.ts';
import { parseStart, parseWindow } from '../../src/core/features/rollout/window.ts';
import { expand as expandUpstream } from '../../src/core/features/upstreams/variables.ts';
import { labelsFromFile, parsePairs } from '../../src/core/fleet/labels.ts';
import { parseAddress, parseFingerprint } from '../../src/core/platform/http/address.ts';
import { environmentProxy, parseProxy } from '../../src/core/platform/http/proxy.ts';
import { Settings } from '../../src/core/platform/settings/settings.ts';
import { addressItem, parseSubnet, portItem } from '../../src/core/products/network/addresses.ts';
import { UnifiError } from '../../src/core/util/errors.ts';
import { matchesGlob } from '../../src/core/util/glob.ts';
import { normaliseMac, parseVersion } from '../../src/core/util/identifiers.ts';
import { redact } from '../../src/core/util/redact.ts';
import { redactArguments } from '../../src/core/util/redaction/arguments.ts';
import { cleanName, singleLine } from '../../src/core/util/untrusted-text.ts';
import { duration, pastMoment, withoutLineEnds } from '../../src/core/util/values.ts';
import { clientAddress, parseProxies } from '../../src/mcp/http/client-address.ts';

const pieces = (text) => [...text.split(' '), ' ', '\n'];
const TIME = pieces('0 9 23 99 : - – . T Z + s ms h d 2026-03-29 02:30 22:00');
const HOST = pieces('https:// http:// tls:// a.b a / /mcp : :8443 @ [ ] ::1 192.0.2.1 . ? # % \\');
const IP = pieces('10.0.0.1 255.255.255.255 ::1 fe80::1%a 0 24 99 / - . : , [ ]');
const PAIRS = pieces('a = a=b ; , | __proto__');
const VARIABLES = pieces('${ } $ a labels. list self env: input: :- __proto__ constructor');
const YAML = pieces(`a: - [ ] { } , &a *a <<: ? | > " ' # --- !!set !a %YAML \t`);
const SECRETS = pieces(`password token = : " ' \\ { } < > </ & ? a:// @ Bearer -----BEGIN - a`);
const RECORD = pieces('{ } , : " \\ "v":1 "seq": 1 "result":" "hmac":" "hash":" null');

const scalar = (text) => ({ source: 'a.yaml:1', kind: 'scalar', text, value: text });
const vars = new Map([
  ['a', scalar('${labels.a}')],
  ['self', scalar('${self}${self}')],
  ['list', { source: 'a.yaml:1', kind: 'list', items: [scalar('${a}')] }],
]);
function expandConfig(text) {
  try {
    expand(scalar(text), { labels: { a: '1' }, vars });
  } catch (error) {
    // Their caller reports these with a file and line.
    if (!(error instanceof ValueFault || error instanceof UnsetVariable)) throw error;
  }
}

const TEMPLATE = pieces(
  '${ } $ site controller labels. a list __proto__ { [ ] " : , null password',
);
const shop = {
  controller: { name: 'shop', labels: { a: '1', list: '[' }, consoles: new Map() },
  sites: new Map(),
};
const fillTemplate = (text) =>
  new InputTemplate(
    { name: text, path: text, set: { a: text }, body: { list: [text] } },
    { set: { format: 'pairs' }, body: { type: 'object' } },
  ).at({ controller: shop.controller, console: shop, site: { name: 'Shop', console: shop } });

const trusted = parseProxies(['10.0.0.0/8', '::1']);
const addressBehindProxy = (header) =>
  clientAddress(
    { socket: { remoteAddress: '10.0.0.1' }, headers: { 'x-forwarded-for': header } },
    trusted,
  );
const proxyUnless = (NO_PROXY) =>
  environmentProxy('192.0.2.1', 443, new Settings({ HTTPS_PROXY: 'proxy.example', NO_PROXY }));

const readTree = (text) => readYaml({ 'a.yaml': text }, new ConfigProblems());

/** At this length a linear parser takes milliseconds, and a quadratic one outlasts the timeout. */
const LONG = 200_000;
const HUNG_MS = 10_000;

const PARSERS = [
  ['a duration', TIME, (text) => duration.safeParse(text)],
  ['a time', TIME, (text) => pastMoment.safeParse(text)],
  ['a window', TIME, parseWindow],
  ["a rollout's start", TIME, (text) => parseStart(text, 'Europe/London')],
  ['a label', PAIRS, (text) => parsePairs([text])],
  ['a cell of labels', PAIRS, labelsFromFile],
  ['a pattern of names', pieces('* ? *? _ e . \\'), (text) => matchesGlob('e_'.repeat(30), text)],
  ['a configuration variable', VARIABLES, expandConfig],
  ["a rollout's variable", [...TEMPLATE, '${site}', '${labels.a}', '${labels.list}'], fillTemplate],
  ["an MCP client's variable", VARIABLES, (text) => expandUpstream(text, new Settings({ a: '' }))],
  // The YAML library is linear too, but a hundred times slower than the rest.
  ['a configuration tree', YAML, readTree, LONG / 10],
  ["a controller's address", HOST, (text) => parseAddress(text, 443)],
  ["a server's address", HOST, parseServerUrl],
  ["a collector's address", HOST, parseCollectorUrl],
  ["a load test's address", HOST, splitUrl],
  ["a proxy's address", HOST, parseProxy],
  ['NO_PROXY', IP, proxyUnless],
  ['a trusted proxy', IP, (text) => parseProxies([text])],
  ['X-Forwarded-For', IP, addressBehindProxy],
  ['a subnet', IP, parseSubnet],
  ['an address or range', IP, addressItem],
  ['a port or range', IP, portItem],
  ['a fleet search', IP, parseQuery],
  ['a MAC', pieces('0 a ab : - .'), normaliseMac],
  ['a version', pieces('1 . v .v a'), parseVersion],
  ['a fingerprint', pieces('sha256 fingerprint = : AB -'), parseFingerprint],
  ['an audit line', RECORD, (text) => openLine(sealLine(`{${text}}`, 'key'), 'key', skimSigned)],
  ['a reply with secrets', SECRETS, redact],
  ['an argument with secrets', SECRETS, (text) => redactArguments({ text }, 'foreign')],
  ['a secret with line endings', pieces('a \r'), withoutLineEnds],
  [
    "a network's name",
    pieces('a \u200b \u202e \u0301 \x1b \t'),
    (text) => cleanName(singleLine(text)),
  ],
];

function acceptOrRefuse(parse, text) {
  try {
    parse(text);
  } catch (error) {
    if (!(error instanceof UnifiError)) throw error;
  }
}

const textOf = (grammar, maxLength) =>
  fc
    .array(
      fc.oneof(
        { arbitrary: fc.constantFrom(...grammar), weight: 12 },
        { arbitrary: fc.string({ unit: 'binary', maxLength: 2 }), weight: 1 },
      ),
      { maxLength, size: 'max' },
    )
    .map((parts) => parts.join(''));

describe.each(PARSERS)('%s', (_, grammar, parse, length = LONG) => {
  test('is accepted, or refused with a UnifiError', () => {
    const property = fc.property(textOf(grammar, 10), (text) => acceptOrRefuse(parse, text));
    fc.assert(property, { numRuns: 500 });
  });

  test('does not hang on a long repetition', { tags: ['stress'] }, () => {
    const [edge, repeated] = [textOf(grammar, 2), textOf(grammar, 2).filter(Boolean)];
    const property = fc.property(edge, repeated, edge, (start, unit, end) => {
      const text = start + unit.repeat(length / unit.length) + end;
      // Only the timeout of `vm` can stop a regular expression.
      runInNewContext('run()', { run: () => acceptOrRefuse(parse, text) }, { timeout: HUNG_MS });
    });
    const examples = grammar.map((unit) => [grammar[0], unit, '\0']);
    fc.assert(property, { examples, numRuns: examples.length + 20, endOnFailure: true });
  });
});

test('a pattern matches exactly the names that its regular expression does', () => {
  const wordOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  const property = fc.property(
    wordOf('a', 'b', '*'),
    wordOf('a', 'b', '*', '?'),
    (name, pattern) => {
      const expression = new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`);
      expect(matchesGlob(name, pattern)).toBe(expression.test(name));
    },
  );
  fc.assert(property, { numRuns: 3000 });
});

test('a pattern with many stars does not hang', () => {
  const run = () => matchesGlob('list_protect_identity_users_and_more', `${'*?'.repeat(18)}x`);
  expect(runInNewContext('run()', { run }, { timeout: HUNG_MS })).toBe(false);
});

test('millions of syntax errors are refused before they fill the memory', () => {
  expect(() => readTree('}\n'.repeat(4_000_000))).toThrow(/past 1000000 values/);
});

test('no X-Forwarded-For can hide the address that a trusted proxy appended', () => {
  const property = fc.property(textOf(IP, 10), (forged) => {
    expect(addressBehindProxy(`${forged}, 192.0.2.7`)).toBe('192.0.2.7');
  });
  fc.assert(property, { numRuns: 500 });
});
