// Settings by key. A `super_` key belongs to the controller, and the others to a site.
import { isDeepStrictEqual } from 'node:util';
import type { Route } from '../../../server/router.ts';
import { Random } from '../../../state/random.ts';
import { settingsOf } from '../../../state/settings.ts';
import type { Owner, Site } from '../../../state/types.ts';
import type { ConsoleContext, ConsoleModule } from '../../context.ts';
import { type Fields, heeded } from '../../network/collections.ts';
import { classic, classicSite, rows } from '../api.ts';
import { received, refusal } from './collection.ts';
import { defined } from './rows.ts';
import { freshRow, validate } from './validate.ts';
import { RULES, UNSAVED_SETTINGS } from './validators.generated.ts';

const KEYS = Object.keys(RULES).flatMap((name) => name.split('setting/').slice(1));

/** What setting up a site stores, beyond a new controller's values. */
const SET_UP: Record<string, (site: Site, random: Random) => Fields> = {
  country: () => ({ code: 826 }),
  locale: ({ timezone }) => ({ timezone }),
  mgmt: (_, random) => ({
    x_ssh_username: 'ubnt-admin',
    x_ssh_password: `sim-password-${random.hex(12)}`,
  }),
};

/** The key's row, or undefined while it is unsaved. */
export function settingOf(site: Site, key: string, owner: Owner = site): Fields | undefined {
  const written = settingsOf(owner)[key];
  if (!written && !SET_UP[key] && UNSAVED_SETTINGS.includes(key)) return undefined;
  const random = new Random(`${owner.seed}/settings/${key}`);
  return {
    ...freshRow(`setting/${key}`),
    ...SET_UP[key]?.(site, random),
    ...written,
    _id: random.hex(24),
    key,
    ...(owner === site && { site_id: site.legacyId }),
  };
}

type SettingCall = Parameters<Route<ConsoleContext>['handle']>[0];

function locate(call: SettingCall, key: string) {
  if (!KEYS.includes(key)) throw refusal('Invalid', 'No such setting');
  const site = classicSite(call);
  const owner = key.startsWith('super_') ? call.console : site;
  return { owner, read: () => settingOf(site, key, owner) };
}

function write(call: SettingCall) {
  const key = call.param('key');
  const { owner, read } = locate(call, key);
  const old = read();
  const sent = received(call.body);
  validate(`setting/${key}`, sent, old);
  const stored = settingsOf(owner);
  stored[key] = defined(heeded({ ...stored[key], ...sent }, old ?? {}, call.faults));
  return rows(isDeepStrictEqual(read(), old) ? [] : [read()]);
}

const list = (call: SettingCall) => rows(KEYS.flatMap((key) => locate(call, key).read() ?? []));
const get = (call: SettingCall) => rows([locate(call, call.param('key')).read() ?? {}]);

export const classicSettings: ConsoleModule = {
  api: classic,
  routes: [
    { on: 'GET /s/{site}/get/setting', handle: list },
    { on: 'GET /s/{site}/rest/setting', handle: list },
    { on: 'GET /s/{site}/get/setting/{key}', handle: get },
    { on: 'PUT /s/{site}/set/setting/{key}', handle: write },
    { on: 'POST /s/{site}/set/setting/{key}', handle: write },
    { on: 'PUT /s/{site}/rest/setting/{key}/{id}', handle: write },
  ],
};
