import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readClientFile } from '../../../../src/core/features/upstreams/client-file.ts';
import { Settings } from '../../../../src/core/platform/settings/settings.ts';
import { UnifiError } from '../../../../src/core/util/errors.ts';

const settings = new Settings({ KEY: 'k-123' });
const read = (text, source = '/project/.mcp.json') => readClientFile(text, source, settings);
const one = (entry, name = 'x') => read(JSON.stringify({ mcpServers: { [name]: entry } }));

it("reads VS Code's file as an editor on Windows saves it", () => {
  const text = [
    '\uFEFF{ // mine',
    '"servers": {',
    '  "Brave Search": {"type": "stdio", "command": "node", "args": ["${workspaceFolder}/s.js", 80,],',
    '    "env": {"KEY": "${env:KEY}", "LEVEL": "${LEVEL:-info}", "PORT": 1}, "autoApprove": []},',
    '  /* remote */ "docs": {"type": "http", "url": "https://example.com//mcp", "headers": {"A": "${KEY}"}},',
    '  "old": {"url": "https://example.com/sse"},',
    '  "off": {"command": "node", "disabled": true},',
    '}}',
  ].join('\r\n');
  expect(read(text, '/project/.vscode/mcp.json')).toMatchObject({
    drafts: [
      {
        name: 'Brave-Search',
        launch: { transport: 'stdio', args: ['/project/s.js', '80'], cwd: '/project' },
        secrets: { KEY: 'k-123', LEVEL: 'info', PORT: '1' },
      },
      { launch: { transport: 'http', url: 'https://example.com//mcp' }, secrets: { A: 'k-123' } },
      { launch: { transport: 'sse' } },
    ],
    disabled: ['off'],
    errors: [],
  });
});

it.each([
  [{}, 'neither'],
  [{ command: 'x', args: 'one two' }, 'args'],
  [{ command: 'x', env: { A: '${input:api-key}' } }, 'input "api-key"'],
  [{ command: 'x', env: { A: '${UNSET}' } }, 'UNSET is not set'],
  [{ command: 'x', envFile: '.env' }, 'envFile'],
  [{ url: 'example.com' }, 'not an HTTP URL'],
  [{ url: 'http://example.com' }, 'unencrypted'],
  [{ url: 'https://me:pw@example.com' }, 'password'],
  [{ url: 'https://example.com', headers: { A: 'b\nc' } }, 'header'],
  [{ url: 'wss://example.com', type: 'ws' }, 'type'],
])('names what is wrong with %j', (entry, cause) => {
  expect(one(entry)).toMatchObject({
    drafts: [],
    errors: [{ server: 'x', message: expect.stringContaining(cause) }],
  });
});

it('says where a file is broken, or that it lists nothing', () => {
  expect(() => read('// note\n{"mcpServers": {"a" 1}}')).toThrow('line 2');
  expect(() => read('{"theme": "dark"}')).toThrow('lists no MCP servers');
});

it('accepts or explains any entry, and no name can be taken for SERVER__TOOL', () => {
  const field = fc.constantFrom('command', 'args', 'env', 'url', 'type', 'headers', 'cwd');
  const entry = fc.oneof(fc.constant({ command: 'x' }), fc.dictionary(field, fc.jsonValue()));
  fc.assert(
    fc.property(entry, fc.string(), (value, name) => {
      const { drafts, errors } = one(value, name);
      expect(drafts.length + errors.length).toBe(1);
      expect(drafts[0]?.name ?? '').not.toMatch(/__|_$/);
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(() => read('')).toThrow(UnifiError);
});
