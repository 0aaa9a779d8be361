// Works out what a controller would become, and refuses what would put its credential at risk.
import { isDeepStrictEqual } from 'node:util';
import { addressOf, BLANK_CONFIG } from '../../fleet/environment.ts';
import type { Controller, ControllerConfig, Secrets } from '../../fleet/model.ts';
import { diffFields } from '../../tool/diff.ts';
import type { Step } from '../../tool/plan.ts';
import { invalid } from '../../util/errors.ts';
import { REDACTED } from '../../util/redact.ts';
import { withoutBlanks } from '../../util/values.ts';
import { accessSecret } from './access.ts';
import { nextConfig, refuseWeakening } from './config.ts';
import { describeController } from './describe.ts';
import type { ControllerFields } from './fields.ts';
import {
  checkCredential,
  type ControllerEditor,
  givenAccessToken,
  givenSecrets,
  storedSecrets,
} from './secrets.ts';

export interface ControllerDraft {
  name: string;
  existing: Pick<Controller, 'id' | 'revision' | 'config'> | undefined;
  config: ControllerConfig;
  /** Undefined where the stored ones stay. */
  secrets: Secrets | undefined;
}

/**
 * The step that makes a controller match `fields`; undefined if it already does. `slug` names a new
 * controller, and comes from `ControllerNamer`.
 */
export function draftController(
  typedName: string,
  fields: ControllerFields,
  existing: Controller | undefined,
  editor: ControllerEditor,
  slug = typedName,
): Step<ControllerDraft> | undefined {
  const name = existing?.name ?? slug;
  const before = existing?.config ?? {
    ...BLANK_CONFIG,
    displayName: typedName,
    givenName: typedName,
  };
  const { proxyPassword, ...config } = nextConfig(before, fields);
  if (editor.caller.channel !== 'cli') refuseWeakening(before, config, existing !== undefined);

  const stored = existing && storedSecrets(existing);
  // The credential was given for one address, and for a proxy that a remote caller did not choose.
  const moved =
    config.url !== before.url ||
    config.type !== before.type ||
    (editor.caller.channel !== 'cli' && config.proxy !== before.proxy);
  const given = givenSecrets(fields, editor);
  const kept = moved ? {} : stored;
  const restated = Object.keys(given).length > 0;
  if (existing && moved && !restated) {
    throw invalid(
      `A new address for ${name} needs its credential again.`,
      'Add --api-key-file, or --username and --password-file.',
    );
  }

  const accessToken = givenAccessToken(fields, editor);
  const changesAccess = accessToken !== undefined || config.access?.url !== before.access?.url;

  let secrets: Secrets | undefined;
  if (
    !existing ||
    restated ||
    changesAccess ||
    (kept && config.proxy !== before.proxy) ||
    proxyPassword
  ) {
    const password =
      proxyPassword ?? (config.proxy === before.proxy ? stored?.proxyPassword : undefined);
    // A second factor belongs to one account.
    const isSameAccount = (given.username ?? kept?.username) === kept?.username;
    const totpSecret = given.totpSecret ?? (isSameAccount ? kept?.totpSecret : undefined);
    const access = accessSecret(name, config, accessToken, kept);
    secrets = withoutBlanks({ ...kept, ...given, totpSecret, proxyPassword: password, access });
    checkCredential(config, secrets);
    config.username = secrets.username ?? null;
    config.hasApiKey = secrets.apiKey !== undefined;
    if (secrets.apiKey !== stored?.apiKey) config.accountId = null;
    if (!moved && isDeepStrictEqual(secrets, stored)) secrets = undefined;
  }

  const shown = (of: ControllerConfig) =>
    describeController(name, of, addressOf(of, editor.settings));
  const diff = diffFields(existing ? shown(before) : {}, shown(config));
  for (const [field, read] of Object.entries(SECRET_FIELDS)) {
    const [from, to] = [read(stored ?? {}), read(secrets ?? {})];
    if (secrets && from !== to)
      diff.push({ field, from: from ? REDACTED : null, to: to ? REDACTED : null });
  }
  if (diff.length === 0 && !secrets) return undefined;
  return {
    summary: `${existing ? 'Update' : 'Register'} ${name}`,
    target: { controller: name, name },
    diff: existing ? diff : diff.filter(({ field, to }) => !isUnremarkable(field, to, name)),
    precondition: existing?.revision,
    data: {
      name,
      existing: existing && { id: existing.id, revision: existing.revision, config: before },
      config,
      secrets,
    },
  };
}

const SECRET_FIELDS: Record<string, (secrets: Secrets) => string | undefined> = {
  api_key: ({ apiKey }) => apiKey,
  password: ({ password }) => password,
  totp_secret: ({ totpSecret }) => totpSecret,
  proxy_password: ({ proxyPassword }) => proxyPassword,
  access_token: ({ access }) => access?.token,
};

const isUnremarkable = (field: string, value: unknown, name: string) =>
  value === false || value === name || field === 'enabled' || field === 'auth';
