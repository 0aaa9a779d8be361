// A selection of many sites, for any read: run it everywhere, merge the rows.
import { withoutDuplicateRoutes } from '../fleet/duplicate-routes.ts';
import { type Site, type Target, targetOfSite, titleOf } from '../fleet/model.ts';
import { placedRows } from '../tool/placed-rows.ts';
import { sweepTargets } from '../tool/sweep-targets.ts';
import { type AnyReadTool, listOf } from '../tool/tool.ts';
import { listed } from '../util/choose.ts';
import { UnifiError } from '../util/errors.ts';
import { rowsOf, valueAt } from '../util/fields.ts';
import { groupBy } from '../util/lists.ts';
import { runCached } from './cached.ts';
import type { Call } from './call-state.ts';
import { targetOf } from './target.ts';

interface Answer {
  target: Target;
  result: object;
  /** Those that a controller's tool asked for. */
  sites?: Site[] | undefined;
}

export async function readAcrossFleet(call: Call, tool: AnyReadTool): Promise<object> {
  const { controls, selection } = call;
  if (controls.all_controllers && selection.controllers) {
    throw new UnifiError('invalid_input', 'Give a controller or all controllers, not both.', {
      hint: 'For every site of one controller, use --all-sites.',
    });
  }
  if (controls.all_sites && !controls.all_controllers && !selection.controllers) {
    const target = await targetOf(call, tool, 'controller');
    selection.controllers = target && [target.controller.name];
  }

  const { answers, errors } = await sweepTargets(
    call.context(),
    selection,
    tool,
    async (target, signal, identify): Promise<Answer> => {
      const context = await call.contextFor(target, { signal });
      if (!('sites' in context)) {
        return { target, result: await runCached(call, tool, target, context) };
      }
      let sites: Site[] | undefined;
      const listSites = async () => {
        sites = await context.sites();
        await identify();
        return sites;
      };
      const result = await tool.run(call.input, { ...context, sites: listSites });
      return { target, result, sites };
    },
  );
  const distinct = await withEachSiteOnce(call, tool, answers);
  // A cloud tool's answers each say which controllers it cannot cover, and merging rows would lose that.
  const coverage = distinct
    .map(({ result }) => valueAt(result, 'coverage'))
    .find((note) => typeof note === 'string');
  const note = mergedNote(distinct);
  const rows = listOf(distinct.flatMap(placedRows));
  return { ...rows, errors, ...(coverage && { coverage }), ...(note && { note }) };
}

/** A line for each different note on a list, after the places that it is about. */
function mergedNote(answers: Answer[]): string {
  const noted = answers.flatMap(({ target, result }) => {
    // An object that is no list becomes a row, and keeps its note.
    const note = rowsOf(result) && valueAt(result, 'note');
    return typeof note === 'string' && note ? [{ note, place: titleOf(target) }] : [];
  });
  return [...groupBy(noted, ({ note }) => note)]
    .map(([note, same]) => `${listed(same.map(({ place }) => place))}: ${note}`)
    .join('\n');
}

/** A tool that listed a controller's sites is run again without those that another route has. */
async function withEachSiteOnce(call: Call, tool: AnyReadTool, answers: Answer[]) {
  const listed = answers.flatMap(({ sites = [] }) => sites);
  const kept = new Set(withoutDuplicateRoutes(listed, targetOfSite));
  return Promise.all(
    answers.map(async (answer): Promise<Answer> => {
      const { target, sites = [] } = answer;
      const own = sites.filter((site) => kept.has(site));
      if (own.length === sites.length) return answer;
      const context = { ...(await call.contextFor(target)), sites: () => Promise.resolve(own) };
      return { target, result: await tool.run(call.input, context) };
    }),
  );
}
