// Talks to the built program's MCP server with the SDK's own clients. `era` chooses which: `legacy`
// is version 1, which opens with `initialize`, and `modern` is version 2, held to 2026-07-28.
import * as v2 from '@modelcontextprotocol/client';
import * as v2Stdio from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect } from 'vitest';
import { type Home, onCleanup, PROGRAM } from './cli.ts';
import { trustUnless } from './trust.ts';

const PATIENT = { timeout: 110_000 };

const SDKS = {
  legacy: {
    Client,
    Stdio: StdioClientTransport,
    Http: StreamableHTTPClientTransport,
    elicitation: ElicitRequestSchema,
    callTool: (client, params, options) => client.callTool(params, undefined, options),
  },
  modern: {
    Client: v2.Client,
    // The SDK starts a second process to probe with, unless the transport is a subclass.
    Stdio: class extends v2Stdio.StdioClientTransport {},
    Http: v2.StreamableHTTPClientTransport,
    elicitation: 'elicitation/create',
    options: { versionNegotiation: { mode: { pin: '2026-07-28' } } },
    callTool: (client, params, options) => client.callTool(params, options),
  },
};

export const ERAS = Object.keys(SDKS);

/** `elicit` stands for the person: it gets the server's question and returns their answer. */
async function connect(sdk, transport, elicit?) {
  const capabilities = elicit ? { elicitation: {} } : {};
  const client = new sdk.Client({ name: 'test', version: '0' }, { capabilities, ...sdk.options });
  if (elicit) client.setRequestHandler(sdk.elicitation, ({ params }) => elicit(params));
  onCleanup(() => client.close());
  await client.connect(transport, PATIENT);

  /** Resolves to the whole MCP result. */
  const call = (name, input = {}, options = {}) =>
    sdk.callTool(client, { name, arguments: input }, { ...PATIENT, ...options });
  return {
    client,
    transport,
    call,
    /** The structured result of a call that must succeed. */
    async ok(name, input?, options?) {
      const { isError, structuredContent } = await call(name, input, options);
      expect(isError, JSON.stringify(structuredContent)).toBeFalsy();
      return structuredContent;
    },
    /** The error of a call that must fail. */
    async fails(name, input?) {
      const { isError, structuredContent } = await call(name, input);
      expect(isError, JSON.stringify(structuredContent)).toBe(true);
      return structuredContent.error;
    },
    toolNames: async () => (await client.listTools()).tools.map((tool) => tool.name),
    read: async (uri) => JSON.parse((await client.readResource({ uri })).contents[0].text),
  };
}

/** Starts `unifi mcp serve ...flags` and connects to it. */
export function connectStdio(
  home: Home,
  { flags = [], env = {}, elicit = undefined, era = 'legacy', guarded = Boolean(elicit) } = {},
) {
  const transport = new SDKS[era].Stdio({
    command: process.execPath,
    args: [PROGRAM, 'mcp', 'serve', ...flags],
    cwd: home.directory,
    env: { ...trustUnless(guarded), ...home.env, ...env },
  });
  return connect(SDKS[era], transport, elicit);
}

/** Starts `unifi mcp serve --http` on a free loopback port. `connect(token)` opens a session. */
export async function serveHttp(home: Home, { flags = [], env = {}, guarded = false } = {}) {
  const running = home.start(['mcp', 'serve', '--http', '--port', '0', ...flags], {
    env: { ...trustUnless(guarded), ...env },
  });
  await new Promise((resolve) => {
    running.child.stderr.on(
      'data',
      () => /Serving MCP.*\n/.test(running.output.stderr) && resolve(),
    );
    running.done.then(resolve);
  });
  expect(running.output.stderr).toMatch(/Serving MCP/);
  const url = new URL(/Serving MCP at ([^\s"]+)/.exec(running.output.stderr)[1]);
  return { ...running, url, connect: (token, options?) => connectHttp(url, token, options) };
}

function connectHttp(url: URL, token: string, { elicit = undefined, era = 'legacy' } = {}) {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  return connect(SDKS[era], new SDKS[era].Http(url, { requestInit }), elicit);
}
