// `unifi login`: settles which certificate to trust, gets the token, tries it, and only then saves.
import { secretBinding } from '../../cli/bindings.ts';
import { readText } from '../../cli/local-files.ts';
import { endpointOf } from '../../cli/remote/connection.ts';
import { checkedToken, type Login, parseServerUrl, saveLogin } from '../../cli/remote/login.ts';
import { remoteTools } from '../../cli/remote/tools.ts';
import type { Session } from '../../cli/session.ts';
import { isInteractive } from '../../cli/terminal.ts';
import { parseFingerprint } from '../../core/platform/http/address.ts';
import { fetchCertificate } from '../../core/platform/http/certificate.ts';
import { TOKEN } from '../../core/platform/settings/access.ts';
import { SERVER, SERVER_FINGERPRINT } from '../../core/platform/settings/remote.ts';
import type { Settings } from '../../core/platform/settings/settings.ts';
import { invalid, orElse, UnifiError } from '../../core/util/errors.ts';
import type { JsonObject } from '../../core/util/values.ts';

export async function logIn(url: string, flags: JsonObject, session: Session) {
  const { runtime, signal } = session;
  const server = parseServerUrl(url);
  // The environment's token and pin belong to the environment's server, if it names one.
  const named = runtime.settings.get(SERVER);
  const isElsewhere = named !== undefined && parseServerUrl(named) !== server;
  const settings = runtime.settings.with(
    isElsewhere ? { [TOKEN.name]: '', [SERVER_FINGERPRINT.name]: '' } : {},
  );

  const pin = (flags.fingerprint as string | undefined) ?? settings.get(SERVER_FINGERPRINT);
  const fingerprint = await fingerprintFor(server, pin, session);
  const given = (await secretBinding('token', '').read(flags, runtime.settings)) as
    string | undefined;
  const token = checkedToken((given ?? (await askForToken(settings))).trim());
  const login: Login = { server, token, fingerprint };

  const tools = remoteTools(login, runtime);
  const { result } = await tools.call({ tool: 'health_check', arguments: {}, signal });
  await saveLogin(runtime.directories, login);
  for (const warning of (result.warnings ?? []) as string[]) runtime.warn(warning);
  if (isElsewhere) runtime.warn(`${SERVER.name} names another server, and wins over this login.`);
  return { server, caller: String(result.caller), role: String(result.role), fingerprint };
}

async function askForToken(settings: Settings): Promise<string> {
  const fromEnvironment = settings.get(TOKEN);
  if (fromEnvironment) return fromEnvironment;
  if (isInteractive()) return (await import('../../cli/prompts.ts')).askSecret('Token:');
  const piped = process.stdin.isTTY ? '' : await readText('-', settings);
  if (piped.trim()) return piped;
  throw invalid('A token is required.', 'Give it with --token-file or --token-env, or on stdin.');
}

/** Null leaves the certificate to the system's authorities. */
async function fingerprintFor(server: string, pin: string | undefined, session: Session) {
  const isSecure = server.startsWith('https:');
  if (pin !== undefined && !isSecure) {
    throw invalid('Plain HTTP has no certificate to pin.', 'Use an https:// address.');
  }
  if (pin !== undefined) return parseFingerprint(pin);
  if (!isSecure || !isInteractive()) return null;

  const { runtime, signal } = session;
  const endpoint = endpointOf({ server, fingerprint: null });
  // If it cannot be reached, the call that follows says why.
  const options = { settings: runtime.settings, signal };
  const certificate = await orElse(fetchCertificate(endpoint, options), undefined);
  if (!certificate || certificate.trustedBySystem) return null;
  const { askToTrust } = await import('../../cli/prompts.ts');
  if (await askToTrust(endpoint.url, certificate)) return certificate.fingerprint;
  throw new UnifiError('declined', 'The certificate was not trusted, so no token was sent.', {
    hint: "Ask the server's operator for its fingerprint, and give that with --fingerprint.",
  });
}
