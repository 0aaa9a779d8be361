// Derives a resource's commands. Only the examples and the columns need writing.
import {
  type CommandFactory,
  type Examples,
  toolCommand,
  type ToolCommandSpec,
} from '../cli/command.ts';
import type { View } from '../cli/render/view.ts';
import type { Resource } from '../core/resources/resource.ts';
import { namesInTables } from './names-in-tables.ts';
import { reversible } from './resource-views.ts';

/** A command's examples, or those with whatever else is to differ from the derived command. */
type CommandOptions = Examples | (Partial<ToolCommandSpec> & { examples: Examples });

type Verb = 'list' | 'get' | 'create' | 'update' | 'delete';

/** There is a command for each verb that is given. */
interface ResourceCommands extends Partial<Record<Verb, CommandOptions>> {
  columns: View['columns'];
  /** What the sentences call one, where that is not the resource's own noun. */
  noun?: string;
}

export function resourceCommands(
  resource: Resource,
  topic: string,
  { columns, noun = resource.nouns[0], ...verbs }: ResourceCommands,
): Record<string, CommandFactory> {
  const [one, many] = resource.names;
  const device = resource.embedded ? ['device_id'] : [];
  const args = [...device, resource.argument];
  const { embedded, singleton, naming } = resource;
  const name = embedded
    ? `{${embedded.key}} of {device_name}`
    : `{${singleton?.key ?? naming?.names?.[0] ?? 'name'}}`;
  const derived: Record<Verb, Omit<ToolCommandSpec, 'examples'>> = {
    list: {
      tool: `list_${many}`,
      args: device,
      view: { empty: `No ${resource.nouns[1]}.`, columns },
    },
    get: { tool: `get_${one}`, args, ...(resource.references && { prepare: namesInTables }) },
    create: {
      tool: `create_${one}`,
      args: ['name'],
      view: reversible(`Created the ${noun} ${name}.`),
    },
    update: { tool: `update_${one}`, args, view: reversible(`Updated the ${noun} ${name}.`) },
    delete: { tool: `delete_${one}`, args, view: reversible(`Deleted the ${noun} {name}.`) },
  };
  return Object.fromEntries(
    Object.entries(verbs).map(([verb, options]) => [
      `${topic} ${verb}`,
      toolCommand({
        ...derived[verb as Verb],
        ...(Array.isArray(options) ? { examples: options } : options),
      }),
    ]),
  );
}
