import { Flags } from '@oclif/core';
import { toolCommand } from '../../cli/command.ts';
import { safe } from '../../cli/render/safe.ts';
import type { View } from '../../cli/render/view.ts';
import type {
  addRoute,
  listRoutes,
  removeRoute,
} from '../../core/features/upstreams/routes.tools.ts';
import type { statusOf } from '../../core/features/upstreams/status.ts';
import type {
  addUpstream,
  importUpstreams,
  listUpstreams,
  refreshUpstreams,
  removeUpstreamTool,
} from '../../core/features/upstreams/upstreams.tools.ts';
import { invalid } from '../../core/util/errors.ts';
import { isSecretField } from '../../core/util/redact.ts';

export const topics = {
  'mcp upstream': "Offer other MCP servers' tools through this one",
  'mcp route': 'Choose among upstream servers that offer the same tool',
};

type Status = Awaited<ReturnType<typeof statusOf>>;
type Discovery = Status & { errors: { server: string; message: string }[] };

function discovered(verb: string): View<Discovery, Status['data'][number]> {
  return {
    text: ({ data }) =>
      data
        .map(({ name, tools, state }) => {
          const found = state === 'ok' ? `which offers ${tools} tool(s)` : 'but it did not answer';
          return `${verb} ${safe(name)}, ${found}.`;
        })
        .join('\n'),
  };
}

/** `NAME=VALUE`, `Name: value`, or a bare `NAME` for the variable of that name. */
function namedValues(flag: string, given: unknown): Record<string, string> | undefined {
  if (!Array.isArray(given)) return undefined;
  const pairs = (given as string[]).map((text) => {
    const [, name = '', value = `\${${name}}`] = /^([^=:]*)(?:[=:] *(.*))?$/s.exec(text) ?? [];
    if (isSecretField(name) && !value.includes('${')) {
      throw invalid(
        `A secret in --${flag} would show in the shell's history.`,
        `Export it, and name the variable, in single quotes: --${flag} '${name}=\${VARIABLE}'`,
      );
    }
    return [name, value] as const;
  });
  return Object.fromEntries(pairs);
}

const repeatable = (description: string, helpValue: string) =>
  Flags.string({ description, helpValue, multiple: true, multipleNonGreedy: true });

export default {
  'mcp upstream add': toolCommand<typeof addUpstream>({
    tool: 'add_upstream',
    args: ['name'],
    rest: 'command',
    flagNames: { command: null, env: null, headers: null },
    extraFlags: {
      env: repeatable('A variable for the program; NAME alone copies ours', 'NAME[=VALUE]'),
      header: repeatable('A header; ${VARIABLE} in it is filled in', 'NAME:VALUE'),
    },
    prepare: (input, { env, header }) =>
      Promise.resolve({
        ...input,
        env: namedValues('env', env),
        headers: namedValues('header', header),
      }),
    examples: [
      ['Add an HTTP server', 'mcp upstream add docs --url https://mcp.example.com/mcp'],
      [
        'Add a program',
        'mcp upstream add files --trust-hints -- npx -y @modelcontextprotocol/server-filesystem /srv',
      ],
      [
        'Add a replica, with a token from the environment',
        "mcp upstream add west --url https://west.example.com/mcp --header 'Authorization: Bearer ${WEST_TOKEN}'",
      ],
    ],
    view: discovered('Added'),
  }),

  'mcp upstream import': toolCommand<typeof importUpstreams>({
    tool: 'import_upstreams',
    file: 'argument',
    examples: [["Add a project's servers", 'mcp upstream import .mcp.json']],
    view: discovered('Imported'),
  }),

  'mcp upstream list': toolCommand<typeof listUpstreams>({
    tool: 'list_upstreams',
    examples: [['See which servers are failing', 'mcp upstream list']],
    view: {
      empty: 'No upstream servers. Add one with `unifi mcp upstream add`.',
      columns: [
        'name',
        {
          header: 'STATE',
          value: (row) => (row.breaker === 'open' ? 'resting' : row.state),
          tone: (row) => (row.state === 'ok' ? 'good' : 'bad'),
        },
        { header: 'TOOLS', value: (row) => row.tools, align: 'right' },
        { header: 'HINTS', value: (row) => (row.trust_hints ? 'trusted' : null), optional: true },
        { header: 'DETAIL', value: (row) => row.error ?? row.address, wrap: true },
      ],
    },
  }),

  'mcp upstream refresh': toolCommand<typeof refreshUpstreams>({
    tool: 'refresh_upstreams',
    args: ['name'],
    examples: [["Discover every server's tools again", 'mcp upstream refresh']],
    view: discovered('Asked'),
  }),

  'mcp upstream remove': toolCommand<typeof removeUpstreamTool>({
    tool: 'remove_upstream',
    args: ['name'],
    examples: [['Remove a server', 'mcp upstream remove docs']],
    view: { text: ({ removed }) => `Removed ${safe(removed)}.` },
  }),

  'mcp route add': toolCommand<typeof addRoute>({
    tool: 'add_upstream_route',
    args: ['pattern'],
    rest: 'servers',
    flagNames: { servers: null },
    examples: [['Read from west, and from east when it fails', 'mcp route add "read_*" west east']],
    view: {
      text: ({ pattern, servers }) => safe(`${pattern} now goes to ${servers.join(', then ')}.`),
    },
  }),

  'mcp route list': toolCommand<typeof listRoutes>({
    tool: 'list_upstream_routes',
    examples: [['List the rules', 'mcp route list']],
    view: {
      empty: 'No routes.',
      columns: ['priority', 'pattern', 'servers'],
      summary: ({ strategy }) => `Other servers are chosen by ${strategy}.`,
    },
  }),

  'mcp route remove': toolCommand<typeof removeRoute>({
    tool: 'remove_upstream_route',
    args: ['pattern'],
    examples: [['Remove a rule', 'mcp route remove "read_*"']],
    view: { text: ({ removed }) => `Removed the route ${safe(removed)}.` },
  }),
};
