// Every example in every command's help is parsed, and run on the demo fleet where it can be.
// @module-tag stress
import { Parser } from '@oclif/core';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { demoRuntime } from '../../src/cli/demo.ts';
import { localCaller } from '../../src/cli/local-caller.ts';
import { render } from '../../src/cli/render/render.ts';
import { Syntax } from '../../src/cli/syntax.ts';
import { callTool } from '../../src/core/pipeline/index.ts';
import { Settings } from '../../src/core/platform/settings/settings.ts';
import { findEntry } from '../../src/core/tool/catalogue.ts';
import { Home, onCleanup } from '../support/cli.ts';

const topics = import.meta.glob('../../src/commands/**/*.commands.ts', {
  eager: true,
  import: 'default',
});
const examples = Object.values(topics)
  .flatMap((topic) => Object.entries(topic ?? {}))
  .flatMap(([id, { spec, create }]) => {
    const command = create();
    return command.examples.map((example) => ({ id, spec, command, line: example.command }));
  });

/** These act on the user's own machine or addresses, or never end. */
const OWN_WORLD = /^(bench|mcp|store|controller (add|import|trust)|.* tail$)/;
/** These act on what an earlier command made. */
const FOLLOW_UP =
  /^(undo|(rollout|approval) (?!list).*|token (revoke|set-role)|audit forward remove|alert channel (update|remove|test)|site (unmute|forget)|firewall zone delete|config restore)$/;
/** A file, stdin, a variable, a prompt, or an id that the user is to fill in. */
const TO_BE_SUPPLIED =
  /(import|upload|update-wireless|-file|-env|--archive) |@\S+\.json|--ask-|…|\b([A-Z]+_)?(ID|PATH)\b/;
const SNAKE_CASE = /^[a-z][a-z\d]*(_[a-z\d]+)*$/;

const home = new Home();
const runtime = await demoRuntime({
  settings: new Settings(home.env),
  directories: { config: home.directory, data: home.directory, cache: home.directory },
  version: '0.0.0',
  warn: () => {},
});
onCleanup(() => runtime.close());

function parse({ id, command, line }) {
  const own = line.slice(line.indexOf(`unifi ${id}`) + `unifi ${id}`.length).split(/ [>|] /)[0];
  const words = (own.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );
  const { args, flags, strict } = command;
  return Parser.parse(words, { args, flags, strict });
}

/** What a person would see. A change is only previewed. */
async function run(example) {
  const { spec } = example;
  const entry = findEntry(spec.tool);
  const parsed = await parse(example);
  const input = await new Syntax(entry, spec).read(parsed, runtime.settings);
  const signal = new AbortController().signal;
  const session = { runtime, caller: localCaller(runtime), signal };
  const { result, previewed } = await callTool(runtime, session.caller, {
    tool: spec.tool,
    arguments: (await spec.prepare?.(input, parsed.flags, session)) ?? input,
    controls: entry.mutates ? { dry_run: true } : {},
    signal,
    onFile: async ({ body }) => ({ path: parsed.flags.out, bytes: (await buffer(body)).length }),
  });
  const screen = { width: 80, colour: false };
  const fields = parsed.flags.fields?.split(',');
  const view = previewed ? {} : (spec.view ?? {});
  return {
    entry,
    result,
    previewed,
    ...(await render(result, view, { format: 'table', fields, screen })),
  };
}

async function faults(list, check) {
  const found = [];
  for (const example of list) {
    await check(example).catch((error) => found.push(`${example.line}: ${error.message}`));
  }
  return found;
}

test('every example is of its own command, and parses', async () => {
  expect(examples.filter(({ id, line }) => !line.includes(`unifi ${id}`))).toHaveLength(0);
  expect(await faults(examples, parse)).toEqual([]);
});

function expectAgreedShape(id, { entry, result, previewed }) {
  if (previewed) {
    expect(result).toMatchObject({ dry_run: true, operation: entry.name });
    expect(Object.keys(result)).toEqual(expect.arrayContaining(['plan_id', 'target', 'changes']));
  } else if (id.endsWith(' list') || Array.isArray(result.data)) {
    // A raw request is answered in the vendor's own shape.
    if (/^(api|connector) /.test(id)) return;
    expect(result.count, 'count').toBe(result.data.length);
    const ours = Object.keys(result).filter((field) => field !== 'totalCount');
    expect(ours.filter((field) => !SNAKE_CASE.test(field)).join()).toBe('');
    for (const error of result.errors ?? []) {
      expect(Object.keys(error)).toEqual(
        expect.arrayContaining(['controller', 'console', 'code', 'message']),
      );
    }
  }
}

test('every example that needs nothing of the user works under --demo, in the agreed shape', async () => {
  const runnable = examples.filter(
    ({ id, spec, line }) =>
      spec && !OWN_WORLD.test(id) && !FOLLOW_UP.test(id) && !TO_BE_SUPPLIED.test(line),
  );
  expect(runnable.length).toBeGreaterThan(examples.length * 0.75);
  const found = await faults(runnable, async (example) => {
    const outcome = await run(example);
    expect(outcome.stdout).not.toMatch(/undefined|NaN|\[object/);
    expectAgreedShape(example.id, outcome);
  });
  expect(found).toEqual([]);
});
