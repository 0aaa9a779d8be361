// A controller flags a device as upgradable whenever it offers another version, even an older one,
// as after the device was given early-access firmware by hand.
import { compareVersions, parseVersion } from '../util/identifiers.ts';

export function isDowngrade(installed: string | null, offered: string | null): boolean {
  if (installed === null || offered === null || parseVersion(offered) === null) return false;
  return compareVersions(offered, installed) < 0;
}
