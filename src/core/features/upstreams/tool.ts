// Wraps an upstream tool as one of ours, so that the pipeline treats both alike.
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/client/validators/ajv';
import { mayUse } from '../../tool/authorise.ts';
import type { Context } from '../../tool/context.ts';
import type { ToolEntry } from '../../tool/entry.ts';
import type { Plan } from '../../tool/plan.ts';
import type { AnyTool } from '../../tool/tool.ts';
import { invalid } from '../../util/errors.ts';
import { memoize } from '../../util/memoize.ts';
import { noteNames } from '../../util/seen-names.ts';
import type { JsonObject } from '../../util/values.ts';
import type { Offer } from './offers.ts';
import type { RemoteTool } from './remote-tool.ts';

/** Says what is wrong with the arguments, if anything is. */
type Validator = (input: JsonObject) => string | undefined;

const validatorOf = memoize((remote: RemoteTool) => compile(remote.inputSchema));

export function toolOf(entry: ToolEntry, offers: Offer[]): AnyTool {
  const { name, module, tier, description, tags, mutates } = entry;
  const problemsWith = (input: JsonObject) =>
    offers.map(({ remote }) => validatorOf(remote)(input));

  /**
   * A bare name routes only to servers that this caller may use, and whose schema accepts the
   * arguments.
   */
  const open = (input: JsonObject, { principal, caller, settings }: Context) => {
    const problems = problemsWith(input);
    return offers
      .filter((_, index) => problems[index] === undefined)
      .filter((offer) => mayUse(offer.entry, { principal, channel: caller.channel, settings }));
  };
  const send = async (input: JsonObject, to: Offer[], context: Context) =>
    (await import('./router.ts')).dispatch({ tool: name, offers: to, input, mutates }, context);

  const definition = {
    name,
    module,
    tier,
    description,
    tags,
    target: 'none' as const,
    input: {},
    check(input: JsonObject) {
      const problems = problemsWith(input);
      if (problems.includes(undefined)) return;
      throw invalid(`${name}: ${problems[0] ?? ''}.`, `See \`unifi tools describe ${name}\`.`);
    },
  };
  if (!mutates) {
    return {
      ...definition,
      audited: true,
      run: (input, context) => send(input, open(input, context), context),
    };
  }
  return {
    ...definition,
    plan: (input, context) => planOf(name, input, open(input, context)),
    undo: 'What an upstream tool changed is not known.',
    apply: ({ steps }, context, input) => send(input, steps[0]?.data as Offer[], context),
  };
}

function planOf(name: string, input: JsonObject, offers: Offer[]): Plan<Offer[]> {
  const servers = offers.map(({ upstream }) => upstream.name).join(' or ');
  const tool = offers[0]?.remote.name ?? name;
  noteNames({ name: tool }, (remote) => /[^\w-]/.test(remote));
  const step = {
    summary: `Call ${tool} on ${servers}`,
    target: { name },
    request: { method: 'tools/call', path: tool, body: input },
    precondition: offers.map(({ upstream }) => upstream.id),
    data: offers,
  };
  return { steps: [step], warnings: ['What an upstream tool changes cannot be shown or undone.'] };
}

function compile(schema: object): Validator {
  try {
    const validate = new AjvJsonSchemaValidator().getValidator(schema);
    return (input) => validate(input).errorMessage?.replace(/(^|, )data[/ ]/g, '$1');
  } catch {
    // A schema that cannot be compiled is left for its server to enforce.
    return () => undefined;
  }
}
