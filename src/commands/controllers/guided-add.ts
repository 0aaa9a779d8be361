// `controller add` on a terminal: asks for whatever the flags left out.
import { askChoice, askSecret, askText, askToTrust } from '../../cli/prompts.ts';
import type { Session } from '../../cli/session.ts';
import { parseAddress } from '../../core/platform/http/address.ts';
import { fetchCertificate } from '../../core/platform/http/certificate.ts';
import { messageOf, UnifiError } from '../../core/util/errors.ts';
import type { JsonObject } from '../../core/util/values.ts';

export async function guideController(given: JsonObject, session: Session): Promise<JsonObject> {
  const input = { ...given };
  const has = (...names: string[]) => names.some((name) => input[name] !== undefined);

  input.name ??= await askText('A name for it:');
  if (has('cloud_account')) return input;
  if (!has('type', 'api_type', 'url', 'local_host', 'cloud_api_url')) {
    input.type = await askChoice('What is it?', {
      local: 'A console or self-hosted controller',
      cloud: 'A UniFi cloud account, with every console behind it',
    });
  }
  const cloud = /^cloud/.test(String(input.type ?? input.api_type)) || has('cloud_api_url');
  if (!cloud && !has('url', 'local_host')) input.url = await askText('Its address:');
  if (!cloud && !has('fingerprint', 'ca', 'insecure', 'local_verify_ssl')) {
    Object.assign(input, await offerCertificate(input, session));
  }

  if (!cloud && !has('api_key', 'username')) {
    const method = await askChoice('How do you sign in?', {
      key: 'With an API key (Network → Integrations, on UniFi OS)',
      login: "With a local administrator's username and password",
    });
    if (method === 'login') input.username = await askText('Username:');
  }
  if (has('username')) input.password ??= await askSecret('Password:');
  else input.api_key ??= await askSecret('API key:');
  return input;
}

async function offerCertificate(
  input: JsonObject,
  { runtime, signal }: Session,
): Promise<JsonObject> {
  const url = parseAddress(
    String(input.url ?? input.local_host),
    Number(input.local_port) || undefined,
  );
  if (url.startsWith('http:')) return {};
  const proxy = typeof input.proxy === 'string' ? input.proxy : null;
  const { settings, addressOverride } = runtime;
  const endpoint = { url, proxy, fingerprint: null, ca: null, insecure: false };
  const certificate = await fetchCertificate(endpoint, { settings, signal, addressOverride }).catch(
    (error: unknown) => {
      signal.throwIfAborted();
      runtime.warn(`${messageOf(error)} Once it answers, run \`unifi controller trust\`.`);
    },
  );
  if (!certificate || certificate.trustedBySystem) return {};

  if (await askToTrust(url, certificate)) return { fingerprint: certificate.fingerprint };
  throw new UnifiError('declined', 'The certificate was not trusted, so nothing was added.', {
    hint: 'Give the right one with --fingerprint, or its authority with --ca-file.',
  });
}
