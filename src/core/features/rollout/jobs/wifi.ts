// Wi-Fi passphrases: which of a site's networks can take one, and setting it or putting it back.
import { hash } from 'node:crypto';
import { hasPerUserKeys } from '../../../products/network/wifi/classic-fields.ts';
import { wifiBroadcasts } from '../../../products/network/wifi/wifi.resource.ts';
import { describeNetworks, joinedNetworks } from '../../../products/network/wifi/safety.ts';
import { type Collection, openCollection } from '../../../resources/collection.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { object, text } from '../../../unifi/decode/fields.ts';
import { isGateway } from '../../../unifi/gateway.ts';
import { hasCode } from '../../../util/errors.ts';
import type { SiteSurvey } from '../survey.ts';
import type { Readiness, RolloutJob, StepObservation } from './job.ts';

export interface PassphraseRotation {
  id: string;
}

export interface NewPassphrase {
  passphrase: string;
  /** For an undo: the digest that the present passphrase must have, or someone has changed it. */
  replaces?: string;
}

export const PER_USER_KEYS = 'It has per-user keys.';
export const ALREADY_SET = 'It has this passphrase already.';

const digestOf = (passphrase: string | null) => hash('sha256', passphrase ?? '');

async function readNetwork(collection: Collection, id: string) {
  const stored = await collection.fetch(id);
  const shown = collection.show(stored);
  const { type, passphrase } = object(shown.securityConfiguration);
  const obstacle = obstacleOf(text(type) ?? '', hasPerUserKeys(stored));
  return { shown, name: shown.name, passphrase: text(passphrase), obstacle };
}

function obstacleOf(security: string, ownKeys: boolean): string | undefined {
  if (security.includes('OPEN')) return 'It is an open network.';
  if (security.includes('ENTERPRISE')) return 'It is an enterprise network.';
  if (ownKeys) return PER_USER_KEYS;
  return security.endsWith('PERSONAL') ? undefined : 'Its security is not WPA Personal.';
}

/** `passphrase` is the one that every site is to have, where there is one. */
export async function surveyNetworks(place: SiteContext, ssid: string, passphrase?: string) {
  const collection = await openCollection(wifiBroadcasts, place);
  const { data: networks } = await collection.list();
  const matches = networks.filter(({ name }) => name === ssid);
  const ids = matches.flatMap(({ id }) => text(id) ?? []);
  const survey: SiteSurvey<PassphraseRotation> = {
    steps: [],
    skipped: [],
    gatewayMac: place.site.gatewayMac,
  };
  const skip = (reason: string) => survey.skipped.push({ name: ssid, reason });
  if (matches.length === 0) skip('There is no such network here.');
  if (ids.length < matches.length) skip('The controller lists it with no id.');

  for (const id of ids.sort()) {
    const network = await readNetwork(collection, id);
    if (network.obstacle) skip(network.obstacle);
    else if (network.passphrase === passphrase) skip(ALREADY_SET);
    else {
      const joined = describeNetworks(await joinedNetworks(network.shown, place));
      const summary = `Change the passphrase of ${ssid}, on network ${joined}`;
      const change = { name: ssid, summary, data: { id } };
      survey.steps.push({ stage: survey.steps.length, change });
    }
  }
  if (survey.steps.length > 0 && survey.gatewayMac === null) {
    const { data: devices } = await place.api.devices(place.site);
    survey.gatewayMac = devices.find(isGateway)?.macAddress ?? null;
  }
  return { ...survey, names: networks.flatMap(({ name }) => text(name) ?? []) };
}

export const passphraseJob: RolloutJob<PassphraseRotation, NewPassphrase> = {
  tool: 'update_wifi_broadcast',

  async prepare({ place, name, data: { id }, secret }): Promise<Readiness> {
    const { passphrase, replaces } = secret;
    const collection = await openCollection(wifiBroadcasts, place);
    const now = await readNetwork(collection, id).catch((error: unknown) => {
      if (!hasCode(error, 'not_found')) throw error;
    });
    if (!now) return { status: 'obsolete', detail: 'It has been deleted.' };
    if (now.name !== name) return { status: 'obsolete', detail: 'It has been renamed.' };
    if (now.obstacle) return { status: 'obsolete', detail: now.obstacle };
    if (now.passphrase === passphrase) return { status: 'done', detail: 'It had it already.' };

    const input = { broadcast_id: id, passphrase };
    if (replaces === undefined) {
      const before = now.passphrase && {
        passphrase: now.passphrase,
        replaces: digestOf(passphrase),
      };
      return { status: 'ready', input, before: before ?? undefined };
    }
    return digestOf(now.passphrase) === replaces
      ? { status: 'ready', input }
      : { status: 'obsolete', detail: 'Its passphrase has been changed again since.' };
  },

  async observe({ place, data: { id }, secret }): Promise<StepObservation> {
    const now = await readNetwork(await openCollection(wifiBroadcasts, place), id);
    return now.passphrase === secret.passphrase
      ? { status: 'done', detail: 'Read back.' }
      : { status: 'unchanged', detail: 'It does not have the new passphrase.' };
  },
};
