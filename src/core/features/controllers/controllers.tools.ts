import * as z from 'zod';
import type { Fleet } from '../../fleet/fleet.ts';
import { carries } from '../../fleet/labels.ts';
import type { Controller } from '../../fleet/model.ts';
import type { Context } from '../../tool/context.ts';
import { pairs } from '../../tool/inputs.ts';
import { isCommandLine } from '../../tool/caller.ts';
import { environmentControllerOf, selectedControllerOf } from '../../tool/selected-controller.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { describeController } from './describe.ts';

export const listControllers = defineTool({
  name: 'list_controllers',
  module: 'controller_selection',
  tier: 'read',
  description: 'List the controllers and cloud accounts that are set up. None is contacted.',
  tags: ['registry', 'consoles', 'accounts'],
  target: 'none',
  input: { labels: pairs('Only controllers with these labels').optional() },
  fields: ['name', 'display_name', 'type', 'url', 'labels', 'enabled'],
  async run({ labels }, context) {
    const fleet = await context.fleet();
    const rows = fleet
      .controllers()
      .map((controller) => controllerRow(controller, fleet))
      .filter((row) => carries(row.labels, labels ?? {}));
    if (labels && rows.length === 0) {
      throw new UnifiError('not_found', 'No controller has those labels.', {
        hint: 'See them all with `unifi controller list`.',
      });
    }
    const selected = await selectedName(context, fleet);
    return {
      ...listOf(rows),
      default: fleet.defaultController?.name ?? null,
      selected,
      ...(fleet.unmatchedScope && { warnings: [fleet.unmatchedScope] }),
    };
  },
});

function controllerRow(controller: Controller, fleet: Fleet) {
  const { name, config, url } = controller;
  const row = {
    ...describeController(name, config, url),
    default: controller === fleet.defaultController,
  };
  // On a shared controller, these fields may reveal another customer.
  const hidden = fleet.limited && !fleet.coversController(controller);
  return hidden ? { ...row, default_site: null, labels: {}, username: null } : row;
}

export const selectController = defineTool({
  name: 'select_controller',
  module: 'controller_selection',
  tier: 'read',
  description: 'Choose the controller for later calls that name none.',
  tags: ['use', 'switch', 'context'],
  target: 'none',
  input: {
    name: z.string().optional().describe('The controller'),
    clear: z.boolean().optional().describe('Forget the choice'),
  },
  check({ name, clear = false }) {
    if (clear === (name === undefined)) return;
    throw invalid('Name a controller, or clear the choice.', 'See `unifi controller list`.');
  },
  async run({ name }, { caller, fleet }) {
    if (!caller.selection) {
      throw invalid(
        'This request is stateless, so no session can remember the choice.',
        'Pass controller with each call.',
      );
    }
    const target = name === undefined ? undefined : (await fleet()).named(name);
    const selected = target?.console ? name : target?.controller.name;
    await caller.selection.set(selected);
    return { selected: selected ?? null };
  },
});

export const getActiveController = defineTool({
  name: 'get_active_controller',
  module: 'controller_selection',
  tier: 'read',
  description: 'Show which controller a read would use if it named none, and why.',
  tags: ['current', 'selected', 'default'],
  target: 'none',
  input: {},
  async run(_input, context) {
    const fleet = await context.fleet();
    const selected = await selectedName(context, fleet);
    if (selected !== null) {
      const fromEnvironment =
        selected === environmentControllerOf(context.caller, context.settings);
      const chosen = isCommandLine(context.caller) ? 'selection' : 'session';
      return { name: selected, source: fromEnvironment ? 'environment' : chosen };
    }
    const [only, another] = fleet.controllers().filter((controller) => controller.enabled);
    const name = (another ? fleet.defaultController : only)?.name ?? null;
    return { name, source: name && 'default' };
  },
});

async function selectedName(context: Context, fleet: Fleet): Promise<string | null> {
  const name = await selectedControllerOf(context.caller, context.settings);
  // The preference may have been saved by a caller who sees more than this one.
  return name !== undefined && (!fleet.limited || fleet.findController(name)) ? name : null;
}
