// The controller lets Wi-Fi networks refer to groups and profiles. One that is in use must stay.
import { type Place, siteOf } from '../../../resources/place.ts';
import { objectName } from '../../../resources/resource.ts';
import type { ObjectChange } from '../../../resources/write-spec.ts';
import { classicSitePath } from '../../../unifi/api-router.ts';
import { listed } from '../../../util/choose.ts';
import { invalid } from '../../../util/errors.ts';

/** A veto on deleting an object whose id a Wi-Fi network holds in this classic field. */
export const refuseIfWifiUses =
  (field: string) =>
  async ({ before, after }: ObjectChange, place: Place): Promise<void> => {
    if (!before || after) return;
    const path = `${classicSitePath(siteOf(place))}/rest/wlanconf`;
    const users = (await place.api.classic.rows({ path }))
      .filter((wifi) => [wifi[field]].flat().includes(before.id))
      .map(objectName);
    if (users.length === 0) return;
    throw invalid(
      `${objectName(before)} is in use by Wi-Fi: ${listed(users)}.`,
      'Nothing was changed. Choose another with `unifi wifi update` first.',
    );
  };
