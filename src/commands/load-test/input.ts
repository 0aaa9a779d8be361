// Turns the paths and header lines of `unifi bench` into the inline arguments that its tools take.
import { dirname, resolve } from 'node:path';
import { nameOf, readBytes, readText } from '../../cli/local-files.ts';
import { readScenario } from '../../core/features/load-test/scenario.ts';
import { parseJson } from '../../core/platform/files/document.ts';
import type { Settings } from '../../core/platform/settings/settings.ts';
import { invalid } from '../../core/util/errors.ts';
import type { JsonObject } from '../../core/util/values.ts';

interface LoadTestFlags {
  header?: string[];
  body?: string;
  scenario?: string;
  csv?: string;
  openapi?: string;
  baseline?: string;
}

export async function readLoadTestFlags(
  { header, body, scenario, csv, openapi, baseline }: LoadTestFlags,
  settings: Settings,
): Promise<JsonObject> {
  const input: JsonObject = {};
  const inline = async (name: string, path: string) => {
    const text = await readText(path, settings);
    Object.assign(input, { [name]: text, [`${name}_source`]: nameOf(path) });
    return text;
  };

  let table = csv;
  if (scenario !== undefined) {
    const named = await readScenario(
      await inline('scenario', scenario),
      nameOf(scenario),
      settings,
    );
    table ??= named.csv && resolve(dirname(scenario), named.csv);
  }
  if (table !== undefined) await inline('csv', table);
  if (openapi !== undefined) await inline('openapi', openapi);
  if (baseline !== undefined) {
    input.baseline = parseJson(await readText(baseline, settings), nameOf(baseline), settings);
  }
  if (header) input.headers = await readHeaders(header, settings);
  if (body === '-' || body?.startsWith('@')) {
    input.body_base64 = (await readBytes(body.replace(/^@/, ''), settings)).toString('base64');
  } else if (body !== undefined) {
    input.body = body;
  }
  return input;
}

async function readHeaders(given: string[], settings: Settings): Promise<JsonObject> {
  const headers = new Map<string, [name: string, value: string]>();
  for (const item of given) {
    const lines = item.startsWith('@')
      ? (await readText(item.slice(1), settings)).split(/[\r\n]+/).filter((line) => line.trim())
      : [item];
    for (const line of lines) {
      const colon = line.indexOf(':');
      // The line is not quoted: it may be a secret.
      if (colon < 1) throw invalid('A header has no name.', "Write it as --header 'Name: value'.");
      const name = line.slice(0, colon).trim();
      if (headers.has(name.toLowerCase())) {
        throw invalid(`The ${name} header is given twice.`, 'Join its values in one header.');
      }
      headers.set(name.toLowerCase(), [name, line.slice(colon + 1).replace(/^[ \t]+/, '')]);
    }
  }
  return Object.fromEntries(headers.values());
}
