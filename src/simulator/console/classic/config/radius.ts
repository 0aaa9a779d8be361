import { radiusProfilesOf } from '../../../state/configuration.ts';
import { slot } from '../../../state/slot.ts';
import type { Site } from '../../../state/types.ts';
import type { Collection } from './collection.ts';
import { ownRows, sharedRows } from './rows.ts';
import { freshRow } from './validate.ts';

export const radiusProfiles: Collection = {
  name: 'radiusprofile',
  store: sharedRows({
    kind: {
      path: 'radius/profiles',
      thingsOf: radiusProfilesOf,
      filterable: [],
      builtInsChange: true,
    },
    toRow: ({ id, name, metadata }) => ({
      ...(metadata.origin !== 'USER_DEFINED' && {
        ...freshRow('radiusprofile'),
        attr_hidden_id: 'Default',
        attr_no_delete: true,
      }),
      name,
      external_id: id,
    }),
    fromRow: ({ name }) => ({ name }),
  }),
  required: ['name'],
};

const accountsOf = slot('radius-accounts', (_: Site, random) => [
  { _id: random.hex(24), name: 'contractor', x_password: `sim-password-${random.hex(12)}` },
]);

export const radiusAccounts: Collection = {
  name: 'account',
  store: ownRows(accountsOf),
  required: ['name', 'x_password'],
};
