import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { parseAddress, parseFingerprint } from '../platform/http/address.ts';
import * as names from '../platform/settings/registry.ts';
import type { Settings } from '../platform/settings/settings.ts';
import { UnifiError } from '../util/errors.ts';
import type { Controller, ControllerConfig } from './model.ts';

export const BLANK_CONFIG: ControllerConfig = {
  displayName: '',
  type: 'local',
  url: null,
  fingerprint: null,
  ca: null,
  insecure: false,
  proxy: null,
  platform: null,
  username: null,
  hasApiKey: false,
  accountId: null,
  defaultSite: null,
  labels: {},
  enabled: true,
};

export function addressOf(config: ControllerConfig, settings: Settings): string {
  return config.url ?? parseAddress(settings.get(names.CLOUD_API_URL));
}

/** The controller that `UNIFI_API_KEY` describes. Its key is never stored. */
export function environmentController(settings: Settings): Controller | undefined {
  const apiKey = settings.get(names.API_KEY);
  if (apiKey === undefined) return undefined;
  const config = {
    ...BLANK_CONFIG,
    displayName: 'default',
    hasApiKey: true,
    ...connectionSettings(settings),
  };
  const url = addressOf(config, settings);
  const digest = hash('sha256', `${url} ${apiKey}`);
  // A different key or address gives a different id, so nothing stored for the old one is reused.
  const id = `env.${digest.slice(0, 24)}`;
  const identity = { id, name: 'default', revision: id, registered: false };
  return { ...config, ...identity, url, config, secrets: () => ({ apiKey }), consoles: new Map() };
}

function connectionSettings(settings: Settings): Partial<ControllerConfig> {
  const host = settings.get(names.LOCAL_HOST);
  if ((settings.get(names.API_TYPE) ?? (host ? 'local' : 'cloud')) !== 'local') {
    return { type: 'cloud' };
  }
  if (host === undefined) {
    throw new UnifiError(
      'invalid_setting',
      `${names.API_TYPE.name} is local, but no host is set.`,
      {
        hint: `Set ${names.LOCAL_HOST.name}.`,
      },
    );
  }
  const fingerprint = settings.get(names.LOCAL_FINGERPRINT);
  const caFile = settings.get(names.LOCAL_CA_FILE);
  return {
    url: parseAddress(host, settings.get(names.LOCAL_PORT)),
    fingerprint: fingerprint ? parseFingerprint(fingerprint) : null,
    ca: caFile ? readFileSync(caFile, 'utf8') : null,
    insecure: !settings.get(names.LOCAL_VERIFY_SSL),
  };
}
