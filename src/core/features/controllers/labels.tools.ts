import pLimit from 'p-limit';
import * as z from 'zod';
import { labelsFromFile } from '../../fleet/labels.ts';
import { placeOf, type Target, titleOf } from '../../fleet/model.ts';
import { Resolver } from '../../fleet/resolve.ts';
import { saveConsole, saveSite, siteKey } from '../../fleet/rows.ts';
import { type TargetRequest } from '../../fleet/target-request.ts';
import { SELECTED_CONTROLLER } from '../../platform/settings/registry.ts';
import type { Writer } from '../../platform/store/store.ts';
import type { Context } from '../../tool/context.ts';
import { controlsSchema } from '../../tool/controls.ts';
import { diffFields } from '../../tool/diff.ts';
import { fileInput, pairs } from '../../tool/inputs.ts';
import type { Step } from '../../tool/plan.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { describeIssues } from '../../tool/validate.ts';
import { hasCode, invalid } from '../../util/errors.ts';
import { type Labels, labels as labelsSchema } from '../../util/values.ts';

const ROWS_AT_ONCE = 32;
const file = fileInput('Rows of site, controller and labels. Any other column is a label');

interface Relabelling {
  target: Target;
  set: Labels;
  remove: string[];
}

export const labelSite = defineTool({
  name: 'label_site',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description:
    'Set or remove labels on a site, on a console, or on many from a file. Labels select sites for commands, reports and tokens.',
  tags: ['tag', 'customer', 'group', 'region'],
  target: 'none',
  input: {
    ...controlsSchema.pick({ site_id: true, console_id: true, controller: true }).shape,
    labels: pairs('Labels to set. Others stay').optional(),
    remove: z.array(z.string()).optional().describe('Names of labels to remove'),
    content: file.content.optional(),
    source: file.source,
  },
  check({ site_id, console_id, labels, remove, content }) {
    const [named, changed] = [site_id ?? console_id, labels ?? remove].map(Boolean);
    if (content === undefined ? named && changed : !named && !changed) return;
    throw invalid(
      'Give a site and its labels, or else a file.',
      'For example: unifi site label "Harbour Dental" customer=harbour',
    );
  },
  async plan({ labels = {}, remove = [], content, source, ...input }, context) {
    const resolver = new Resolver(await context.fleet());
    const selected = context.settings.get(SELECTED_CONTROLLER);
    const resolve = (names: Pick<TargetRequest, 'controller' | 'console' | 'site'>) =>
      resolver.resolve({
        ...names,
        controller: names.controller ?? input.controller,
        selected,
        kind: names.site === undefined ? 'console' : 'site',
        writing: true,
      });
    const changes =
      content === undefined
        ? [
            {
              target: await resolve({ site: input.site_id, console: input.console_id }),
              set: labels,
              remove,
            },
          ]
        : await readChanges(content, source, resolve, context);
    return { steps: changes.flatMap(toStep), unchanged: listOf([]) };
  },
  async apply({ steps }, context) {
    const { registry } = await context.fleet();
    const controllers = steps.map(({ data }) => data.target.controller);
    const rows = await registry.editControllers(controllers, async (writer) => {
      const saved = [];
      for (const { data } of steps) {
        saved.push({ ...placeOf(data.target), labels: await relabel(writer, data) });
      }
      return saved;
    });
    return listOf(rows);
  },
  undo: 'Set the labels again with `unifi site label`.',
});

async function readChanges(
  content: string,
  source: string,
  resolve: (names: Pick<TargetRequest, 'controller' | 'console' | 'site'>) => Promise<Target>,
  { settings }: Context,
): Promise<Relabelling[]> {
  const { readRecords, rowErrors } = await import('../../platform/files/records.ts');
  const columns = {
    site: ['site id', 'site name'],
    controller: [],
    console: [],
    labels: ['label'],
  };
  const options = { source, columns, required: ['site'], extraColumns: 'keep' as const };
  const text = z.string().optional();
  const rowSchema = z.object({ site: text, controller: text, console: text, set: labelsSchema });

  const problems: { line: number; message: string }[] = [];
  const records = await readRecords(content, options, settings);
  const changes = await pLimit(ROWS_AT_ONCE).map(records, async ({ line, values, extra }) => {
    try {
      // Headers are case-insensitive, so the label that a header names is lower-cased.
      const named = Object.entries(extra).map(
        ([name, value]) => [name.toLowerCase(), value] as const,
      );
      const set = { ...Object.fromEntries(named), ...(labelsFromFile(values.labels) as object) };
      const row = rowSchema.safeParse({ ...values, set });
      if (row.success) return [{ target: await resolve(row.data), set: row.data.set, remove: [] }];
      problems.push({ line, message: describeIssues(row.error) });
    } catch (error) {
      if (!hasCode(error, 'invalid_input', 'not_found', 'ambiguous')) throw error;
      problems.push({ line, message: `${error.message} ${error.hint ?? ''}`.trim() });
    }
    return [];
  });
  if (problems.length > 0)
    throw rowErrors(
      source,
      problems.toSorted((a, b) => a.line - b.line),
    );
  return changes.flat();
}

function applied(labels: Labels, { set, remove }: Relabelling): Labels {
  const kept = Object.entries(labels).filter(([name]) => !remove.includes(name));
  return { ...Object.fromEntries(kept), ...set };
}

function toStep(change: Relabelling): Step<Relabelling>[] {
  const { target } = change;
  const own = (target.site ?? target.console)?.ownLabels ?? {};
  const diff = diffFields(own, applied(own, change), 'labels.');
  const name = titleOf(target);
  const step = {
    summary: `Label ${name}`,
    target: { ...placeOf(target), name },
    diff,
    data: change,
  };
  return diff.length > 0 ? [step] : [];
}

/** Reads the labels again inside the transaction, so that simultaneous edits all survive. */
async function relabel(writer: Writer, change: Relabelling): Promise<Labels> {
  const { console, site } = change.target;
  if (!console) throw new Error('Only consoles and sites are labelled here.');
  const query = site
    ? writer
        .selectFrom('sites')
        .select('labels')
        .where((row) => row.and(siteKey(site)))
    : writer
        .selectFrom('consoles')
        .select('labels')
        .where((row) => row.and({ controller_id: console.controller.id, id: console.id }));
  const stored = await query.executeTakeFirst();
  const labels = applied(JSON.parse(stored?.labels ?? '{}') as Labels, change);
  const columns = { labels: JSON.stringify(labels) };
  await (site ? saveSite(writer, site, columns) : saveConsole(writer, console, columns));
  return labels;
}
