import * as z from 'zod';
import { onlyStep, type Step } from '../../tool/plan.ts';
import { defineTool } from '../../tool/tool.ts';
import { invalid } from '../../util/errors.ts';
import { type ControllerDraft, draftController } from './draft.ts';
import { compatibleFields, unifyFields } from '../../tool/enuno/controller-fields.ts';
import { controllerFields } from './fields.ts';
import { registered } from './registered.ts';
import { saveDrafts } from './save.ts';

const name = z.string().trim().min(1).describe("The controller's name");

/** A controller to save, or the name of the new default: null for none. */
type Edit = { draft: ControllerDraft } | { defaultName: string | null };

export const updateController = defineTool({
  name: 'update_controller',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description:
    "Change a controller's address, credential, labels or other settings. A new address needs the credential again.",
  tags: ['edit', 'disable', 'enable', 'api key', 'password'],
  target: 'none',
  input: {
    name,
    ...controllerFields.omit({ type: true }).shape,
    ...compatibleFields.omit({ api_type: true }).shape,
    make_default: z.boolean().optional().describe('Use it for reads that name no controller'),
  },
  check(input) {
    if (Object.keys(input).length > 1) return;
    throw invalid('Nothing to change was given.', 'See `unifi controller update --help`.');
  },
  async plan({ name, make_default, ...input }, context) {
    const fleet = await context.fleet();
    const controller = registered(fleet, name);
    const fields = unifyFields(input, controller);
    const own = draftController(name, fields, controller, context);
    const sharers = fleet.controllers().filter((other) => other.accountId === controller.id);
    const newKey = own?.data.config.url === controller.config.url && own.data.secrets?.apiKey;
    const shared = (newKey ? sharers : []).flatMap((sharer) => {
      const step = draftController(sharer.name, { api_key: fields.api_key }, sharer, context);
      if (step) step.data.config.accountId = controller.id;
      return step ?? [];
    });

    const steps: Step<Edit>[] = [...(own ? [own] : []), ...shared].map((step) => ({
      ...step,
      data: { draft: step.data },
    }));
    const isDefault = fleet.defaultController === controller;
    if (make_default !== undefined && make_default !== isDefault) {
      steps.push({
        summary: `${make_default ? 'Make' : 'Stop using'} ${controller.name} ${make_default ? '' : 'as '}the default`,
        target: { controller: controller.name, name: controller.name },
        diff: [{ field: 'default', from: isDefault, to: make_default }],
        data: { defaultName: make_default ? controller.name : null },
      });
    }
    return { steps, preview: { would_update: summarise(steps) } };
  },
  async apply({ steps }, context) {
    const edits = steps.map((step) => step.data);
    const drafts = edits.flatMap((edit) => ('draft' in edit ? edit.draft : []));
    await saveDrafts(context, drafts, edits.find((edit) => 'defaultName' in edit)?.defaultName);
    return { updated: summarise(steps) };
  },
  undo: 'Former settings and credentials are not kept. Use `unifi controller update` again.',
});

function summarise(steps: Step<Edit>[]) {
  const name = steps[0]?.target.name ?? null;
  const changes = steps.flatMap((step) => (step.target.name === name ? (step.diff ?? []) : []));
  return { name, changes, api_key_replaced: changes.some(({ field }) => field === 'api_key') };
}

export const removeController = defineTool({
  name: 'remove_controller',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description:
    'Remove a controller from the registry, with its logins, labels and snapshots. The controller itself is not touched.',
  tags: ['delete', 'forget', 'offboard'],
  target: 'none',
  input: { name },
  async plan({ name }, context) {
    const controller = registered(await context.fleet(), name);
    const step = {
      summary: `Remove ${controller.name} (${controller.url}) with its logins, labels and snapshots`,
      target: { controller: controller.name, name: controller.name },
      precondition: controller.id,
      data: { id: controller.id },
    };
    return { steps: [step] };
  },
  async apply(plan, context) {
    const { data, target } = onlyStep(plan);
    const { registry } = await context.fleet();
    await registry.editControllers([data], (writer) =>
      writer.deleteFrom('controllers').where('id', '=', data.id).execute(),
    );
    const { selection } = context.caller;
    if ((await selection?.get()) === target.name) await selection?.set(undefined);
    return { removed: { name: target.name } };
  },
  impact: 'data-loss',
  undo: 'Its credentials are gone. Add it again with `unifi controller add`.',
});
