// The operator's choices: which servers there are, and the rules that route among them.
import * as z from 'zod';
import { readPreference, writePreference } from '../../platform/preferences.ts';
import type { Runtime } from '../../platform/runtime.ts';
import { describeIssues } from '../../tool/validate.ts';
import { noSuch } from '../../util/choose.ts';
import { UnifiError } from '../../util/errors.ts';

export const SEPARATOR = '__';

export const serverName = z
  .string()
  .max(40)
  .regex(/^[a-z0-9]+([_-][a-z0-9]+)*$/i, 'use letters and digits, joined by single - or _');

const launch = z.discriminatedUnion('transport', [
  z.object({
    transport: z.literal('stdio'),
    command: z.string(),
    args: z.array(z.string()),
    cwd: z.string(),
  }),
  z.object({ transport: z.enum(['http', 'sse']), url: z.string() }),
]);

const upstream = z.object({ id: z.string(), name: serverName, launch, trustHints: z.boolean() });
const route = z.object({ pattern: z.string(), servers: z.array(z.string()), priority: z.int() });

export type Launch = z.output<typeof launch>;
export type Upstream = z.output<typeof upstream>;
export type UpstreamRoute = z.output<typeof route>;

/** A program's variables, or an HTTP server's headers. */
export type UpstreamSecrets = Record<string, string>;

function listPreference<Item>(name: string, item: z.ZodType<Item>) {
  return {
    async read(runtime: Runtime): Promise<Item[]> {
      const parsed = z.array(item).safeParse((await readPreference(runtime, name)) ?? []);
      if (parsed.success) return parsed.data;
      const problem = describeIssues(parsed.error);
      throw new UnifiError('file_error', `"${name}" in config.json is not valid: ${problem}.`, {
        hint: `Correct or remove it. The file is in ${runtime.directories.config}.`,
      });
    },
    write: (runtime: Runtime, items: Item[]) =>
      writePreference(runtime, name, items.length > 0 ? items : undefined),
  };
}

export const upstreams = listPreference('upstreams', upstream);
/** Kept in the order in which they are tried. */
export const routes = listPreference('routes', route);

export function upstreamNamed(all: Upstream[], name: string): Upstream {
  const found = all.find((one) => one.name === name);
  if (found) return found;
  const known = all.map((one) => one.name);
  throw noSuch('upstream server', name, known);
}
