import { titleOf } from '../../fleet/model.ts';
import type { ConsoleContext } from '../../tool/context.ts';
import { text } from '../../unifi/decode/fields.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { compareVersions } from '../../util/identifiers.ts';
import { type ProtectMatch, readObject } from './api.ts';

const PACKAGE_SNAPSHOTS_SINCE = '7.1';

/** Some doorbells have a second lens that looks down at the doorstep. */
export function requirePackageCamera({ name, fields }: ProtectMatch): void {
  if (fields.hasPackageCamera !== false) return;
  throw invalid(`${name} has no package camera.`, 'Leave out "package", or choose a doorbell.');
}

/** An older Protect has no `channel`, and its answer could be the main lens's picture. */
export async function requirePackageSnapshots(context: ConsoleContext): Promise<void> {
  const version = text((await readObject(context, '/v1/meta/info')).applicationVersion);
  if (version === null || compareVersions(version, PACKAGE_SNAPSHOTS_SINCE) >= 0) return;
  throw new UnifiError(
    'unsupported',
    `${titleOf(context)}: a package camera's snapshot needs Protect ${PACKAGE_SNAPSHOTS_SINCE} or later.`,
    { hint: `It runs Protect ${version}. Update it, or leave out --channel.` },
  );
}
