// What was done with an opt-in module, such as Access, names people, so the record of it is closed too.
import { mayUse } from './authorise.ts';
import { catalogue, findEntry } from './catalogue.ts';
import type { Context } from './context.ts';

/** The module of the first of these tools that a token must allow by name. */
export function optInModuleOf(tools: (string | undefined)[]): string | undefined {
  return tools.map((name) => findEntry(name ?? '')).find((entry) => entry?.optIn)?.module;
}

export function mayUseModule(module: string, { principal, caller, settings }: Context): boolean {
  const auth = { principal, channel: caller.channel, settings };
  return catalogue().some((entry) => entry.module === module && mayUse(entry, auth));
}
