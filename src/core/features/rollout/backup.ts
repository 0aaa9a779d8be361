// Backs up the consoles of the sites whose turn has come.
import { consoleName } from '../../fleet/model.ts';
import type { FailureRow } from '../../fleet/sweep.ts';
import { unplannedCall } from './call-step.ts';
import { consoleAddress } from './survey.ts';
import { updateRollout } from './records.ts';
import type { StepParts } from './steps.ts';
import { siteFinder } from './caller.ts';
import { siteErrorOf } from './failures.ts';
import type { SiteWork } from './model.ts';

export const BACKUP_TOOL = 'fleet_backup';

/** Gives the sites that have no backup, and why. Whoever asked for one wants no upgrade without. */
export async function backUpSites(
  { caller, rollout, rolloutStore, signal }: Omit<StepParts, 'mayStart'>,
  sites: SiteWork[],
  dir: string,
): Promise<[SiteWork, string][]> {
  const find = siteFinder(await (await caller.context(BACKUP_TOOL)).fleet());
  const found = sites.flatMap((site) => {
    const console = find(site)?.console;
    return console ? { site, console } : [];
  });
  const controllers = found.map(({ console }) => consoleAddress(console));
  if (found.length === 0) return [];

  const failed = (message: string) =>
    `Nothing was upgraded here, because its backup failed. ${message}`;
  try {
    const call = unplannedCall(BACKUP_TOOL, { dir, controllers: [...new Set(controllers)] });
    const { errors, manifest } = (await caller.apply(call)) as {
      errors: FailureRow[];
      manifest: string;
    };
    const terms = JSON.stringify({ ...rollout.terms, backup_manifest: manifest });
    await rolloutStore.write((writer) => updateRollout(writer, rollout.id, { terms }));
    return found.flatMap(({ site, console }): [SiteWork, string][] => {
      const error = errors.find(
        (one) =>
          one.controller === console.controller.name &&
          (one.console === null || one.console === consoleName(console)),
      );
      return error ? [[site, failed(error.message)]] : [];
    });
  } catch (error) {
    const { message } = siteErrorOf(error, signal);
    return found.map(({ site }) => [site, failed(message)]);
  }
}
