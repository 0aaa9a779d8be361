import * as z from 'zod';
import { categoryOf } from '../features/discovery/search/category.ts';
import { enunoAliasesOf } from '../tool/enuno/tool-names.ts';
import { paceInputsOf, withoutDefaults } from '../features/rollout/inputs.ts';
import { canRollOut, controlsOf, controlsSchema } from '../tool/controls.ts';
import type { InputSchema, PropertySchema, ToolEntry } from '../tool/entry.ts';
import { type AnyTool, mutates } from '../tool/tool.ts';
import { toolsIn } from './built-in-tools.ts';

/** The catalogue's entries for one file of tools or resources. Only the build calls this. */
export async function describeToolsIn(file: string): Promise<ToolEntry[]> {
  const tools = [...(await toolsIn(file, false)), ...(await toolsIn(file, true))];
  return tools.map((tool) => describeTool(tool, file));
}

function describeTool(tool: AnyTool, file: string): ToolEntry {
  const controls = controlsOf(tool);
  const added = Object.entries(controls)
    .filter(([argument]) => !(argument in tool.input))
    .map(([argument, control]) => [argument, controlsSchema.shape[control]] as const);
  const pace = Object.entries(canRollOut(tool) ? withoutDefaults(paceInputsOf(tool)) : {}).filter(
    ([argument]) => !(argument in tool.input),
  );
  for (const [argument] of pace) controls[argument] = 'rollout';
  return {
    name: tool.name,
    aliases: [...(tool.aliases ?? []), ...enunoAliasesOf(tool.name)],
    module: tool.module,
    tier: tool.tier,
    description: tool.description,
    tags: tool.tags,
    category: tool.category ?? categoryOf(tool),
    target: tool.target,
    mutates: mutates(tool),
    localOnly: tool.localOnly ?? false,
    remoteCommandLine: tool.remoteCommandLine,
    honoursScope: tool.honoursScope ?? false,
    optIn: tool.optIn,
    fields: tool.fields ?? null,
    needs: tool.needs,
    inputSchema: plainSchema({ ...tool.input, ...Object.fromEntries([...added, ...pace]) }),
    controls,
    command: null,
    file,
  };
}

/**
 * The schema is flat and simply typed, because a client that rejects one schema may drop every
 * tool.
 */
function plainSchema(shape: z.ZodRawShape): InputSchema {
  const { properties, required } = z.toJSONSchema(z.object(shape), {
    io: 'input',
    override({ zodSchema: { _zod }, jsonSchema }) {
      // Zod omits the default of a field that is parsed from text, but a duration's default is
      // valid input.
      if (_zod.def.type === 'default' && jsonSchema.format === 'seconds') {
        jsonSchema.default = _zod.def.defaultValue;
      }
      simplify(jsonSchema as PropertySchema);
    },
  });
  return {
    type: 'object',
    properties: (properties ?? {}) as InputSchema['properties'],
    ...(required && { required }),
    additionalProperties: false,
  };
}

function simplify(schema: PropertySchema): void {
  delete schema.propertyNames;
  // Several patterns on one string. The tool still checks them all.
  if (schema.type) delete schema.allOf;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (schema.format) delete schema.pattern;
  if (JSON.stringify(schema.additionalProperties) === '{}') delete schema.additionalProperties;
}
