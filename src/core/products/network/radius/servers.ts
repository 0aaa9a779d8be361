// A RADIUS profile's servers, each with its shared secret.
import { flag } from '../../../resources/edits.ts';
import { oneLine, secret } from '../../../tool/inputs.ts';
import { objects } from '../../../unifi/decode/fields.ts';
import { invalid } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { textList } from '../flags.ts';

const LISTS = ['auth_servers', 'acct_servers'];

/** A server that the profile already has keeps its secret. No secret is sent to a new host unasked. */
function serversAt(addresses: string[], defaultPort: number, profile: JsonObject) {
  const known = LISTS.flatMap((list) => objects(profile[list]));
  return addresses.filter(Boolean).map((address) => {
    const [, ip = address, port = defaultPort] = /^(.*):(\d+)$/.exec(address) ?? [];
    const onHost = known.filter((server) => server.ip === ip);
    const same = onHost.find((server) => Number(server.port) === Number(port)) ?? onHost[0];
    return { ...same, ip, port: Number(port) };
  });
}

/** `secret` comes last, so that it applies to the servers that the other two give. */
export const serverFlags = {
  auth_servers: flag(
    textList('All its authentication servers, as IP or IP:PORT (default port: 1812)'),
    (addresses, profile) => ({ auth_servers: serversAt(addresses, 1812, profile) }),
  ),
  accounting_servers: flag(
    textList('All its accounting servers, as IP or IP:PORT (default port: 1813)'),
    (addresses, profile) => ({
      acct_servers: serversAt(addresses, 1813, profile),
      accounting_enabled: addresses.some(Boolean),
    }),
  ),
  secret: flag(secret("Its servers' shared secret", oneLine.min(1)), (x_secret, profile) =>
    Object.fromEntries(
      LISTS.filter((list) => profile[list]).map((list) => [
        list,
        objects(profile[list]).map((server) => ({ ...server, x_secret })),
      ]),
    ),
  ),
};

export function requireSecrets(profile: JsonObject, before: JsonObject = {}): void {
  const lacking = (one: JsonObject) =>
    LISTS.flatMap((list) => objects(one[list]))
      .filter(({ x_secret }) => !x_secret)
      .map(({ ip }) => String(ip));
  const [ip] = lacking(profile).filter((one) => !lacking(before).includes(one));
  if (ip === undefined) return;
  throw invalid(
    `The RADIUS server ${ip} needs a shared secret.`,
    'Give it with --secret-file or --secret-env.',
  );
}
