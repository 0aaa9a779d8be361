// Redacts the secrets that a server is given, wherever they appear in its launch or its output.
import { isSecretField, redact, REDACTED, secretsIn } from '../../util/redact.ts';
import { isPlainValue, secrecyOf } from '../../util/redaction/names.ts';
import type { Launch, UpstreamSecrets } from './config.ts';

const CREDENTIAL_NAME =
  /(^|[_-])(keys?|pat|pw|pin|salt|sig|signature|auth|creds?|credentials?|licen[cs]e|session)([_-]|$)|token|secret|pass/i;
const SETTING_NAME =
  /(region|zone|host(name)?|port|ur[il]|endpoint|path|dir(ectory)?|file|env|mode|level|name|user|bucket|project|id|model|version|type|method|ttl|timeout)s?$/i;
/** Marks of a generated or chosen password, which `eu-west-1` and `us-central1` lack. */
const CREDENTIAL_VALUE = /secret|passw|token|[a-z]\d+[a-z]{3}|[a-z][!#$%^&*]+([a-z\d]|$)/i;
const LONG_RUN = /[a-z\d]{16,}/gi;

/** The texts to remove from whatever a server says: its credentials, but not its settings. */
export function secretTexts(launch: Launch, secrets: UpstreamSecrets): string[] {
  const given = Object.entries(secrets)
    .filter(([name, value]) => isCredential(name, value))
    .flatMap(([, value]) => [value, value.replace(/^(Bearer|Basic) /i, '')]);
  return [...given, ...secretsIn([launch, secrets], 'foreign'), ...secretArguments(launch)];
}

function isCredential(name: string, value: string): boolean {
  if (secrecyOf(name, 'foreign') !== 'plain') return true;
  if (isPlainValue(value)) return false;
  const looksRandom = value.match(LONG_RUN)?.some((run) => /\d[a-z]+\d/i.test(run)) ?? false;
  // A webhook's address is a credential, though it is named like a setting.
  if (SETTING_NAME.test(name)) return looksRandom && value.includes('://');
  return looksRandom || CREDENTIAL_NAME.test(name) || CREDENTIAL_VALUE.test(value);
}

/** The command line or address, fit to show. */
export function describeLaunch(launch: Launch): string {
  if (launch.transport !== 'stdio') return redact(launch.url);
  const hidden = secretArguments(launch);
  const shown = launch.args.map((word) =>
    hidden.reduce((text, secret) => text.replace(secret, REDACTED), word),
  );
  return redact([launch.command, ...shown]).join(' ');
}

/** The values in `--api-key X`, `TOKEN=X` and `Authorization: X`. */
function secretArguments(launch: Launch): string[] {
  if (launch.transport !== 'stdio') return [];
  return launch.args.flatMap((word, index) => {
    const flag = launch.args[index - 1] ?? '';
    if (/^-[\w-]+$/.test(flag) && isSecretField(flag)) return word === '' ? [] : [word];
    const [, name = '', value = ''] = /^([\w-]+)[=:]\s*(.+)$/.exec(word) ?? [];
    return isSecretField(name) ? [value] : [];
  });
}
