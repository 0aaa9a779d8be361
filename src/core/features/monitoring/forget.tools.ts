import * as z from 'zod';
import { forget } from '../../fleet/missing.ts';
import { placeOf } from '../../fleet/model.ts';
import { idOf, placeFields, placeName } from '../../fleet/place-key.ts';
import { onlyStep } from '../../tool/plan.ts';
import { defineTool } from '../../tool/tool.ts';
import { findMissingPlace } from './health/mute-target.ts';

export const forgetSite = defineTool({
  name: 'forget_site',
  module: 'fleet',
  tier: 'write',
  description:
    'Stop watching a site that its controller no longer lists, which fleet health shows as unknown. ' +
    'Its history and labels stay, and it returns if it is listed again. No controller is changed.',
  tags: ['missing', 'deleted', 'gone', 'not listed', 'offboard', 'decommission'],
  target: 'fleet',
  input: { site_id: z.string().trim().min(1).describe('Site, as `fleet health` names it') },
  async plan({ site_id }, context) {
    const { place, routes } = await findMissingPlace(context, site_id);
    const name = placeName(place);
    const row = { ...placeFields(place), name, forgotten: true };
    const step = {
      summary: `Forget ${name}, which is no longer listed`,
      target: { ...placeOf(place), name },
      precondition: routes.map(idOf),
      data: { routes, row },
    };
    return { steps: routes.length > 0 ? [step] : [], unchanged: row };
  },
  async apply(plan, context) {
    const { routes, row } = onlyStep(plan).data;
    const { registry } = await context.fleet();
    const controllers = routes.map(({ controller }) => controller);
    await registry.editControllers(controllers, async (writer) => {
      for (const route of routes) await forget(writer, route);
    });
    return row;
  },
  undo: 'What was stored about the site is gone.',
});
