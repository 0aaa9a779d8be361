// The part of a controller that is stored in the clear.
import type { ControllerConfig } from '../../fleet/model.ts';
import { parseAddress, parseFingerprint, parseRoots } from '../../platform/http/address.ts';
import { parseProxy } from '../../platform/http/proxy.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { withoutBlanks } from '../../util/values.ts';
import { nextAccess } from './access.ts';
import type { ControllerFields } from './fields.ts';

export function nextConfig(before: ControllerConfig, fields: ControllerFields) {
  const optional = <T>(text: string | undefined, parse: (text: string) => T) =>
    text === undefined ? undefined : text === '' ? null : parse(text);
  const proxy = optional(fields.proxy, splitProxy);
  const config: ControllerConfig & { proxyPassword?: string } = {
    ...before,
    ...withoutBlanks({
      displayName: fields.display_name,
      type: fields.type,
      url: optional(fields.url, (url) => parseAddress(url)),
      fingerprint: optional(fields.fingerprint, parseFingerprint),
      ca: optional(fields.ca, parseRoots),
      // Giving a pin or a CA turns `insecure` off, since they are meant to be checked.
      insecure: fields.insecure ?? ((fields.fingerprint ?? fields.ca) ? false : undefined),
      proxy: proxy && proxy.address,
      proxyPassword: proxy?.password,
      platform: fields.platform === 'auto' ? null : fields.platform,
      defaultSite: optional(fields.default_site, String),
      labels: fields.labels,
      enabled: fields.enabled,
    }),
  };
  if (fields.insecure && (fields.fingerprint ?? fields.ca)) {
    throw invalid('insecure contradicts a fingerprint or a CA.', 'Give one or the other.');
  }
  if (fields.insecure) Object.assign(config, { fingerprint: null, ca: null });
  if (config.type === 'local' && config.url === null) {
    throw invalid(
      'A local controller needs a url.',
      'Give its address, or the type "cloud" for a UniFi account.',
    );
  }
  const access = nextAccess(before, config, fields);
  return access || before.access ? { ...config, access } : config;
}

export function refuseWeakening(
  before: ControllerConfig,
  after: ControllerConfig,
  exists: boolean,
): void {
  const repinsAccess =
    before.access && after.access && after.access.fingerprint !== before.access.fingerprint;
  const retrusted =
    exists && (after.fingerprint !== before.fingerprint || after.ca !== before.ca || repinsAccess);
  if (!retrusted && (before.insecure || !after.insecure)) return;
  throw new UnifiError(
    'local_only',
    'Only the command line on the server may accept a new certificate or turn verification off.',
    {
      hint: 'Ask the operator to run `unifi controller trust NAME`.',
    },
  );
}

function splitProxy(text: string): { address: string; password: string | undefined } {
  const url = parseProxy(text);
  const user = url.username && `${url.username}@`;
  return { address: `${url.protocol}//${user}${url.host}`, password: url.password || undefined };
}
