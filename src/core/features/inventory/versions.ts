// Groups installations by version, and finds those that are behind.
import * as z from 'zod';
import { targetOfSite, titleOf } from '../../fleet/model.ts';
import { modelKey, modelName } from '../../unifi/model-names.ts';
import { compareVersions, parseVersion } from '../../util/identifiers.ts';
import { groupBy } from '../../util/lists.ts';
import type { DeviceRecord, InventoryReading, Part } from './parts.ts';

export const modelInput = z
  .string()
  .optional()
  .describe('Only models that contain this text, such as U6');

export function isModel(
  { model }: Pick<DeviceRecord, 'model'>,
  wanted: string | undefined,
): boolean {
  if (wanted === undefined) return true;
  const spellings = model === null ? [] : [model, modelName(model)];
  return spellings.some((spelling) => modelKey(spelling).includes(modelKey(wanted)));
}

export interface Installation {
  model: string | null;
  version: string | null;
  reading: InventoryReading<Part>;
}

/** One row for each version of each model, newest first. */
export function spreadOf(installations: Installation[]) {
  const byModel = groupBy(installations, ({ model }) => modelKey(modelName(model ?? '')));
  return [...byModel]
    .sort(([one], [other]) => one.localeCompare(other))
    .flatMap(([, ofModel]) => {
      const byRelease = [...groupBy(ofModel, ({ version }) => releaseOf(version))].sort(
        ([one], [other]) => compareVersions(other ?? '', one ?? ''),
      );
      const newest = byRelease[0]?.[0] ?? null;
      return byRelease.map(([version, running]) => {
        const readings = [...new Set(running.map(({ reading }) => reading))];
        const behind = lags(version, newest);
        return {
          model: modelName(ofModel[0]?.model ?? 'unknown'),
          version,
          count: running.length,
          newest,
          behind,
          // Only those that lag are named: the rest may be the whole fleet.
          sites: behind ? readings.map(({ site }) => titleOf(targetOfSite(site))) : [],
          age_seconds: readings.reduce((oldest, one) => Math.max(oldest, one.age_seconds), 0),
          stale: readings.some(({ stale }) => stale),
        };
      });
    });
}

export function newestOf(versions: (string | null)[]): string | null {
  return versions.reduce(
    (newest, version) => (compareVersions(version ?? '', newest ?? '') > 0 ? version : newest),
    null,
  );
}

export function lags(version: string | null, newest: string | null): boolean {
  return releaseOf(version) !== null && compareVersions(version ?? '', newest ?? '') < 0;
}

/** Only the classic API adds a build number, which would split one release into two rows. */
function releaseOf(version: string | null): string | null {
  const numbers = parseVersion(version ?? '');
  return numbers && [0, 1, 2].map((index) => numbers[index] ?? 0).join('.');
}
