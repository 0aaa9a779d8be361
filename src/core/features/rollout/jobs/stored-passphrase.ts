// Passphrase steps as 0.1.0 stored them: a network's id, and an encrypted passphrase. A schema
// migration has no key to rewrite those with, so each becomes a call when its turn comes.
import { hash } from 'node:crypto';
import { wifiBroadcasts } from '../../../products/network/wifi/wifi.resource.ts';
import { openCollection } from '../../../resources/collection.ts';
import { hasCode } from '../../../util/errors.ts';
import { unplannedCall } from '../call-step.ts';
import { readNetwork, UPDATE_WIFI } from '../wifi.ts';
import type { RolloutJob } from './job.ts';

interface StoredPassphrase {
  passphrase: string;
  /** For an undo: the SHA-256 that the present passphrase must have, or someone has changed it. */
  replaces?: string;
}

export const storedPassphraseJob: RolloutJob<{ id: string }, StoredPassphrase> = {
  toolOf: () => UPDATE_WIFI,

  async prepare({ place, name, data: { id }, secret: { passphrase, replaces } }) {
    const collection = await openCollection(wifiBroadcasts, place);
    const now = await readNetwork(collection, id).catch((error: unknown) => {
      if (!hasCode(error, 'not_found')) throw error;
    });
    if (!now) return { status: 'obsolete', detail: 'It has been deleted.' };
    if (now.name !== name) return { status: 'obsolete', detail: 'It has been renamed.' };
    if (now.obstacle) return { status: 'obsolete', detail: now.obstacle };
    if (now.passphrase === passphrase) return { status: 'done', detail: 'It had it already.' };
    if (replaces !== undefined && hash('sha256', now.passphrase ?? '') !== replaces) {
      return { status: 'obsolete', detail: 'Its passphrase has been changed again since.' };
    }
    const call = unplannedCall(UPDATE_WIFI, { broadcast_id: id, passphrase }, place);
    return { status: 'ready', call };
  },

  async observe({ place, data: { id }, secret }) {
    const now = await readNetwork(await openCollection(wifiBroadcasts, place), id);
    return now.passphrase === secret.passphrase
      ? { status: 'done', detail: 'Read back.' }
      : { status: 'unchanged', detail: 'It does not have the new passphrase.' };
  },
};
