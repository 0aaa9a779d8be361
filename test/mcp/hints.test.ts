// No flag of the command line reaches a model, and an input error names the argument at fault.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { catalogue, findEntry } from '../../src/core/tool/catalogue.ts';
import { adviceInToolTerms, inToolTerms } from '../../src/mcp/hints.ts';
import { sizedFleet } from '../../src/simulator/index.ts';
import { ROOT, startFleet } from '../support/cli.ts';
import { connectStdio } from '../support/mcp.ts';

const FLAG = /(?<![\w-])--[a-z]/;

/** Every sentence in the core's source that names a flag or a command, with X for what is filled in. */
function sentencesOfTheCore() {
  const sentences = [];
  const visit = (node) => {
    if (ts.isStringLiteralLike(node)) sentences.push(node.text);
    if (ts.isTemplateExpression(node)) {
      const parts = [node.head, ...node.templateSpans.map(({ literal }) => literal)];
      sentences.push(parts.map(({ text }) => text).join('X'));
    }
    ts.forEachChild(node, visit);
  };
  const folder = join(ROOT, 'src/core');
  for (const file of readdirSync(folder, { recursive: true }).filter((path) =>
    path.endsWith('.ts'),
  )) {
    const source = readFileSync(join(folder, file), 'utf8');
    if (/--[a-z]|`unifi /.test(source))
      visit(ts.createSourceFile(file, source, ts.ScriptTarget.Latest));
  }
  // Style sheets have line breaks, and another program's arguments have no spaces.
  return sentences.filter((text) => /^[^\n]* [^\n]*$/.test(text) && /--[a-z]|`unifi /.test(text));
}

describe('wording', () => {
  test("leaves no flag in any of the core's sentences", () => {
    const sentences = sentencesOfTheCore();
    expect(sentences.length).toBeGreaterThan(100);
    for (const keepCommands of [false, true]) {
      const worded = sentences.map((text) => inToolTerms(text, undefined, keepCommands));
      expect(worded.filter((text) => FLAG.test(text))).toEqual([]);
    }
  });

  test("finds no flag in any tool's description or schema", () => {
    const offered = catalogue().filter(({ localOnly }) => !localOnly);
    const flagged = offered.filter(({ description, inputSchema }) =>
      FLAG.test(JSON.stringify([description, inputSchema])),
    );
    expect(flagged.map(({ name }) => name)).toEqual([]);
  });

  test.each([
    ['list_devices', 'Choose with --site or --console.', 'Choose with site_id or console_id.'],
    ['fleet_health', 'Allow longer with --deadline.', 'Allow longer with deadline_seconds.'],
    [
      'create_wifi_broadcast',
      'Give --passphrase-file, --passphrase-env or --ask-passphrase.',
      'Give passphrase.',
    ],
    [
      'list_devices',
      'See `unifi site list --all-controllers`.',
      'See list_sites with all_controllers.',
    ],
    ['list_devices', 'Run `unifi controller trust hq`.', 'Run `unifi controller trust hq`.'],
    [
      'update_wifi_broadcast',
      'Use a flag, --set PATH=VALUE or --input.',
      'Use an argument, set or input.',
    ],
    [
      'list_devices',
      'See `unifi device list --help` or `unifi tools describe list_devices`.',
      'See describe_tool for list_devices.',
    ],
    ['list_devices', 'Add --demo.', "Add the command line's demo option."],
    ['list_devices', 'No site matches "a --site".', 'No site matches "a --site".'],
  ])('for %s, %j becomes %j', (tool, text, worded) => {
    expect(inToolTerms(text, findEntry(tool))).toBe(worded);
  });

  test("leaves the network's data alone, and a command that a person must run", () => {
    const data = {
      name: '--site',
      note: 'Use --force',
      message: 'ran --force',
      request: { body: { reason: '--force' } },
    };
    const error = { code: 'approval_required', hint: 'Run `unifi undo 1a2b`.' };
    expect(adviceInToolTerms({ data: [data], error }, undefined)).toEqual({ data: [data], error });
  });
});

describe('over MCP', async () => {
  const { home } = await startFleet(sizedFleet({ controllers: 2, devices: 2, clients: 0 }));
  const mcp = await connectStdio(home);
  const controller = 'console-0001';

  test(
    'no tool names a flag when it is called with nothing, or with only a target',
    { tags: ['stress'] },
    async () => {
      const flagged = [];
      for (const { name, mutates, inputSchema } of catalogue()) {
        // These follow a stream until their time is up.
        if (name.includes('tail') || name.includes('subscribe_')) continue;
        for (const target of inputSchema.properties.controller ? [{}, { controller }] : [{}]) {
          const input = { ...target, ...(mutates && { dry_run: true }) };
          const { text } = (await mcp.call(name, input)).content[0];
          if (FLAG.test(text)) flagged.push(`${name}: ${text}`);
        }
      }
      expect(flagged).toEqual([]);
    },
  );

  test("a message and a plan's warning name arguments", async () => {
    const contradiction = await mcp.fails('fleet_health', { fresh: true, cached: true });
    expect(contradiction.message).toBe('fresh and cached contradict each other.');
    const forward = { controller, name: 'RDP', port: '3389', to: '192.168.1.20', dry_run: true };
    const { warnings } = await mcp.ok('create_port_forward', forward);
    expect(warnings.join()).toContain('Limit that with from.');
  });

  test.each([
    ['a wrong value', { timeout_seconds: 'soon' }, 'timeout_seconds', 'timeout_seconds'],
    ['a misspelt name', { lables: {} }, 'lables', 'labels'],
  ])('%s gets the schema of that argument alone', async (_, input, argument, described) => {
    const error = await mcp.fails('fleet_health', input);
    expect(error.argument).toBe(argument);
    expect(Object.keys(error.input_schema.properties)).toEqual([described]);
    expect(JSON.stringify(error).length).toBeLessThan(600);
  });

  test('a missing argument is named, and a name like no other gets the list of names', async () => {
    expect(await mcp.fails('fleet_find')).toMatchObject({
      argument: 'query',
      input_schema: { required: ['query'] },
    });
    expect((await mcp.fails('fleet_find', { zzzzzzzzzz: 1 })).arguments).toContain('query');
  });
});
