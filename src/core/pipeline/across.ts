// `--all-controllers`, `--all-sites` and `--label` for any read: run it everywhere, merge the rows.
import { UnifiError } from '../errors.ts';
import { rowsOf } from '../fields.ts';
import { placeOf } from '../fleet/model.ts';
import { sweepTargets } from '../fleet/sweep-targets.ts';
import type { Call } from './call-state.ts';
import { targetOf } from './target.ts';
import { type AnyReadTool, listOf } from './tool.ts';

export async function readAcrossFleet(call: Call, tool: AnyReadTool): Promise<object> {
  const { controls, selection } = call;
  if (controls.all_controllers && controls.controller) {
    throw new UnifiError('invalid_input', 'Give a controller or all controllers, not both.', {
      hint: 'For every site of one controller, use --all-sites.',
    });
  }
  if (controls.all_sites && !controls.all_controllers && !controls.controller) {
    const target = await targetOf(call, tool, 'controller');
    selection.controllers = target && [target.controller.name];
  }

  const { answers, errors } = await sweepTargets(
    call.context(),
    selection,
    tool,
    async (target, signal) => {
      const result = await tool.run(call.input, await call.contextFor(target, { signal }));
      const place = placeOf(target);
      // The place comes first, and wins over a vendor's field of the same name.
      const winning = target.console ? place : { controller: place.controller };
      return (rowsOf(result) ?? [result]).map((row) => ({ ...place, ...row, ...winning }));
    },
  );
  return { ...listOf(answers.flat()), errors };
}
