// The part of a controller that is stored encrypted.
import type { Controller, ControllerConfig, Secrets } from '../../fleet/model.ts';
import { isCommandLine } from '../../tool/caller.ts';
import type { Context } from '../../tool/context.ts';
import { hasCode, invalid, UnifiError } from '../../util/errors.ts';
import { withoutBlanks, withoutLineEnds } from '../../util/values.ts';
import type { ControllerFields } from './fields.ts';

export type ControllerEditor = Pick<Context, 'settings' | 'caller'>;

export function givenSecrets(
  { api_key, username, password, totp_secret }: ControllerFields,
  editor: ControllerEditor,
): Secrets {
  const secrets = withoutBlanks({
    apiKey: api_key && withoutLineEnds(resolveSecret(api_key, editor)),
    username: username && resolveSecret(username, editor),
    password: password && resolveSecret(password, editor),
    totpSecret: totp_secret && parseTotpSecret(resolveSecret(totp_secret, editor)),
  });
  if (/[\r\n]/.test(secrets.password ?? '')) {
    throw invalid('The password holds a line break.', 'Remove any empty line that follows it.');
  }
  return secrets;
}

export function givenAccessToken({ access_token }: ControllerFields, editor: ControllerEditor) {
  return access_token && withoutLineEnds(resolveSecret(access_token, editor));
}

/** Set-up pages show the secret in groups, and in either case. */
function parseTotpSecret(given: string): string {
  const uri = /^otpauth:\/\/totp\/\S*[?&]secret=[a-z2-7]{16}\S*$/i.exec(given.trim());
  const secret = given.replace(/[\s=-]/g, '').toUpperCase();
  if (uri || /^[A-Z2-7]{16,}$/.test(secret)) return uri?.[0] ?? secret;
  throw invalid(
    'The TOTP secret is neither base32 nor an otpauth://totp/ URI.',
    'Give the long key that is shown when an authenticator app is set up, not a six-digit code.',
  );
}

function resolveSecret(value: string, { settings, caller }: ControllerEditor): string {
  const [, variable] = /^env:\s*(\w+)$/i.exec(value) ?? [];
  if (variable === undefined) return value;
  if (!isCommandLine(caller)) {
    throw new UnifiError('local_only', 'Only the command line may read a secret from env:NAME.', {
      hint: 'Send the secret itself.',
    });
  }
  const secret = caller.remote
    ? caller.remote.variables.get(variable)
    : settings.variable(variable);
  if (secret) return secret;
  throw invalid(`The environment variable ${variable} is not set.`, 'Set it, and run this again.');
}

/** Undefined where the key is lost, which must not stop the credential from being given again. */
export function storedSecrets(controller: Controller): Secrets | undefined {
  try {
    return controller.secrets();
  } catch (error) {
    if (hasCode(error, 'credential_key')) return undefined;
    throw error;
  }
}

export function checkCredential(
  { type }: ControllerConfig,
  { apiKey, username, password, totpSecret }: Secrets,
): void {
  if (apiKey !== undefined && !/^[!-~]+$/.test(apiKey)) {
    throw invalid('The API key holds spaces or characters that no key has.', 'Copy it again.');
  }
  if (type === 'cloud' && !apiKey) {
    throw invalid(
      'A cloud account needs an API key.',
      'Create one at unifi.ui.com, and give it with --api-key-file or --api-key-env.',
    );
  }
  if (Boolean(username) !== Boolean(password)) {
    throw invalid(
      'A username and a password go together.',
      'Give both: --username, and --password-file or --password-env.',
    );
  }
  if (totpSecret && !username) {
    throw invalid(
      'A TOTP secret belongs to a login, and an API key needs none.',
      'Leave it out, or add --username and --password-file.',
    );
  }
  if (!apiKey && !username) {
    throw invalid(
      'A controller needs an API key, or a username and a password.',
      'Use --api-key-file or --api-key-env, or --username with --password-file.',
    );
  }
}
