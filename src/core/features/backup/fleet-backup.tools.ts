import { join, resolve } from 'node:path';
import * as z from 'zod';
import {
  type Console,
  consoleName,
  LOCAL_CONSOLE,
  placeOf,
  targetOfConsole,
} from '../../fleet/model.ts';
import { Selector } from '../../fleet/selection.ts';
import { type Failure, failureRows, Sweep, type SweepSlot } from '../../fleet/sweep.ts';
import { BACKUP_TIMEOUT } from '../../platform/settings/backup.ts';
import { historyInput } from '../../products/network/history-input.ts';
import { classicOnly, needs } from '../../products/network/site.ts';
import type { FleetContext } from '../../tool/context.ts';
import { wayFor } from '../../tool/needs.ts';
import { sweepTargets } from '../../tool/sweep-targets.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { EXIT, messageOf, UnifiError } from '../../util/errors.ts';
import { groupBy } from '../../util/lists.ts';
import { type Archive, type Origin, withArchive } from './archive.ts';
import { MANIFEST, type ManifestEntry, readManifest } from './manifest.ts';

interface Job {
  console: Console;
  origin: Origin;
  /** The consoles that planning could not reach, which the result must still name. */
  unreached: Failure[];
}

export const fleetBackup = defineTool({
  name: 'fleet_backup',
  module: 'fleet',
  tier: 'destructive',
  description:
    'Save a new Network backup of every selected console in a folder, with a manifest of sizes and SHA-256 sums. An error page or a cut-off download is never kept. Consoles that fail are named in `errors`.',
  tags: ['unf', 'export', 'configuration', 'disaster recovery', 'nightly', 'archive'],
  target: 'fleet',
  localOnly: true,
  ...classicOnly,
  input: {
    dir: z.string().min(1).describe('The folder to save them in. It is made if need be'),
    keep: z
      .int()
      .positive()
      .optional()
      .describe(
        "After saving a console's backup, delete all but this many of ours for it, unless it has shrunk to under half",
      ),
    ...historyInput,
  },
  async plan({ dir, keep }, context) {
    const folder = resolve(dir);
    const earlier = await readManifest(join(folder, MANIFEST));
    const { found, unreached } = await survey(context);
    if (found.length === 0) throw nothingSaved(unreached);
    const counts = new Map<string, number>();
    for (const { source } of earlier) counts.set(source, (counts.get(source) ?? 0) + 1);

    const steps = found.map(({ console, origin }) => {
      const name = consoleName(console) ?? console.controller.name;
      const surplus = keep ? (counts.get(origin.source) ?? 0) + 1 - keep : 0;
      const pruning = surplus > 0 ? `, then delete up to ${surplus} of its older backups` : '';
      return {
        summary: `Back up ${name}${pruning}`,
        target: { ...placeOf(targetOfConsole(console)), name },
        precondition: folder,
        data: { console, origin, unreached } satisfies Job,
      };
    });
    const errors = failureRows(unreached);
    const warnings = errors.map(({ message }) => `Skipped: ${message}`);
    return { steps, warnings, preview: { dir: folder, skipped: errors } };
  },
  async apply({ steps }, context, { dir, ...options }) {
    const folder = resolve(dir);
    const jobs = steps.map(({ data }) => data);
    const { saved, failures } = await withArchive(folder, (archive) =>
      backUpAll(jobs, { ...options, archive }, context),
    );
    failures.push(...(jobs[0]?.unreached ?? []));
    if (saved.length === 0) throw nothingSaved(failures);
    return { ...listOf(saved), manifest: join(folder, MANIFEST), errors: failureRows(failures) };
  },
  // An unreachable console is a partial result, but a full disk is a failure.
  exitCode: ({ errors }) =>
    errors.some(({ code }) => code === 'file_error') ? EXIT.failed : undefined,
  undo: 'A backup changes no setting.',
});

/** The selected consoles that can be backed up, each by one route, and those that cannot. */
async function survey(context: FleetContext) {
  const fleet = await context.fleet();
  const selector = new Selector(fleet, context.selection);
  const { answers, failures } = await sweepTargets(
    context,
    context.selection,
    { target: 'console', needs },
    async ({ console }, signal) => {
      if (!console) return [];
      const bounded = fleet.within({ signal });
      if (console.id === LOCAL_CONSOLE) await bounded.refreshSites(console);
      if (selector.narrowed && selector.sites(console).length === 0) return [];
      const api = await bounded.api(console);
      await wayFor(needs, { api, console }, 'a backup');
      const { networkVersion } = await api.capabilities();
      return [{ console, origin: originOf(console, networkVersion) }];
    },
  );
  const found = answers.flat();
  if (found.length + failures.length === 0 && selector.narrowed) throw selector.nothingSelected();
  return { found, unreached: failures };
}

function originOf(console: Console, network_version: string | null): Origin {
  const { name, url } = console.controller;
  const source = console.id === LOCAL_CONSOLE ? `${name} ${url}` : console.id;
  return { controller: name, console: consoleName(console), source, network_version };
}

interface Run {
  archive: Archive;
  keep?: number | undefined;
  history_days: number;
}

async function backUpAll(jobs: Job[], run: Run, context: FleetContext) {
  const { selection } = context;
  const timeoutSeconds = selection.timeoutSeconds ?? context.settings.get(BACKUP_TIMEOUT);
  const sweep = await Sweep.of(context, { ...selection, timeoutSeconds });
  const byController = groupBy(jobs, (job) => job.console.controller.id);
  const begun: Promise<unknown>[] = [];
  const ask = (job: Job) =>
    sweep.ask(targetOfConsole(job.console), (slot) => {
      const work = backUp(job, run, slot, context);
      begun.push(work);
      return work;
    });
  const saved = await sweep.run(({ id }) => Promise.all((byController.get(id) ?? []).map(ask)));
  // An aborted slot returns at once, so wait for its half-written file to be removed.
  await Promise.allSettled(begun);
  return { saved: saved.flat().filter((row) => row !== undefined), failures: sweep.failures };
}

/** Each backup is a call of its own, so that it is checked and audited as one. */
async function backUp({ console, origin }: Job, run: Run, slot: SweepSlot, context: FleetContext) {
  const { archive, history_days } = run;
  async function* moving(body: AsyncIterable<Buffer>) {
    for await (const chunk of body) {
      slot.extend();
      yield chunk;
    }
  }
  const where = {
    controller: origin.controller,
    ...(origin.console && { console_id: console.id }),
  };
  const saved = (await context.call(
    'create_backup',
    { ...where, history_days, confirm: true },
    { signal: slot.signal, onFile: ({ body }) => archive.add(origin, moving(body)) },
  )) as ManifestEntry;

  const { file, bytes, sha256, taken_at } = saved;
  const pruning = await prune(saved, run).catch((error: unknown) => notPruned(messageOf(error)));
  if (pruning.not_pruned_because) {
    context.runtime.warn(
      `${file} is saved, but older ones were not pruned: ${pruning.not_pruned_because}`,
    );
  }
  const place = placeOf(targetOfConsole(console));
  return { ...place, file, path: archive.pathOf({ file }), bytes, sha256, taken_at, ...pruning };
}

interface Pruning {
  pruned: string[];
  not_pruned_because?: string;
}

const notPruned = (reason: string): Pruning => ({ pruned: [], not_pruned_because: reason });

async function prune(saved: ManifestEntry, { archive, keep }: Run): Promise<Pruning> {
  if (!keep) return { pruned: [] };
  const larger = await archive.muchLargerThan(saved);
  if (!larger) return { pruned: await archive.prune(saved.source, keep) };
  return notPruned(
    `it has shrunk to ${saved.bytes} bytes, from ${larger.bytes} in ${larger.file}. ` +
      'If that is expected, move or delete the larger backups, and pruning resumes.',
  );
}

function nothingSaved(failures: Failure[]): UnifiError {
  const [first, ...others] = failures;
  if (!first) {
    return new UnifiError('not_found', 'No selected console runs Network, so none has a backup.', {
      hint: 'See the consoles with `unifi site list --all-controllers`.',
    });
  }
  const { message, hint, exitCode } = first.error;
  // A controller's 404 is not a usage error by the caller.
  const code = exitCode === EXIT.usage ? 'api_error' : first.error.code;
  const more = others.length > 0 ? ` ${others.length} more failed too; --json lists them.` : '';
  return new UnifiError(code, `No backup was saved. ${message}${more}`, {
    hint,
    details: { errors: failureRows(failures) },
  });
}
