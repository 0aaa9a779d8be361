// Turns unsuccessful replies into errors. Each API has its own error format.
import type { Reply } from '../platform/http/exchange.ts';
import { retryAfterSeconds } from '../platform/http/retry.ts';
import { type ErrorCode, UnifiError } from '../util/errors.ts';
import { compareVersions, parseVersion } from '../util/identifiers.ts';
import { noteNames } from '../util/seen-names.ts';
import { isObject, type JsonObject } from '../util/values.ts';
import { object, objects, text } from './decode/fields.ts';

/** A reply with its body parsed: null where it is empty, undefined where it is not JSON. */
export interface HttpAnswer extends Reply {
  json: unknown;
}

/** The request that a failure is about. */
export interface Asked {
  title: string;
  /** The controller's name, for commands in hints. */
  name: string;
  /** Such as `GET /v1/sites`. */
  what: string;
  by: 'key' | 'login' | 'connector';
  unsafeToRepeat?: boolean;
  /** Of a console behind the connector, where the cloud has listed it. */
  osVersion?: string | null;
  /** To keep out of messages, since a reply may echo them. */
  secrets: (string | null | undefined)[];
}

export function parseReply(reply: Reply): HttpAnswer {
  return { json: jsonIn(reply.text), ...reply };
}

function jsonIn(body: string): unknown {
  try {
    return body.trim() === '' ? null : noteNames<unknown>(JSON.parse(body));
  } catch {
    return undefined;
  }
}

export function isHtml({ json, text: body }: HttpAnswer): boolean {
  return json === undefined && body.trimStart().startsWith('<');
}

/** The classic API and Access can put an error inside a 200. */
export function succeeded({ status, json }: HttpAnswer): boolean {
  const { meta, code } = object(json);
  const isError = object(meta).rc === 'error' || text(code)?.startsWith('CODE_') === true;
  return status < 300 && json !== undefined && !isError;
}

export function vendorError({ json }: HttpAnswer): { code: string | null; message: string | null } {
  const body = object(json);
  const inner = isObject(body.error) ? body.error : body;
  const classic = text(object(body.meta).msg);
  const bare = typeof body.error === 'string' ? body.error : null;
  // Carrier's message says only that validation failed; its details say where.
  const fields = objects(inner.details).map(({ field, message, rule }) =>
    [text(field), text(message) ?? text(rule)].filter(Boolean).join(' '),
  );
  const said = [text(inner.message) ?? text(inner.msg) ?? bare, ...fields]
    .filter(Boolean)
    .join('; ');
  return {
    code: classic ?? text(inner.code) ?? text(body.errorCode) ?? text(body.name) ?? bare,
    message: classic ? [classic, ...invalidFields(body)].join('; ') : said || null,
  };
}

/** The fields that a classic `InvalidPayload` names, each with the pattern that it must match. */
function invalidFields(body: JsonObject): string[] {
  const holders = [body, ...objects(body.data)].flatMap((one) => [one, object(one.meta)]);
  const complaints = holders.flatMap(({ validationError }) => {
    const [field, pattern] = [
      text(object(validationError).field),
      text(object(validationError).pattern),
    ];
    if (field === null) return [];
    return pattern === null ? `${field} is not valid` : `${field} must match ${pattern}`;
  });
  return [...new Set(complaints)];
}

/** Whether a reply is an error with one of these codes, which no proxy's error page has. */
export function hasVendorCode(reply: Reply, codes: string[] = []): boolean {
  if (reply.status < 400 || codes.length === 0) return false;
  return codes.includes(vendorError(parseReply(reply)).code ?? '');
}

export type FailureVerdict = [code: ErrorCode, meaning: string, hint: string];

const READ_FIRST = 'The change may have been made. Read the current state before trying again.';
const CHECK_TARGET = 'Check the id or name. If it is right, this version may lack the feature.';
const NOT_FOUND: FailureVerdict = ['not_found', 'not found', CHECK_TARGET];
const IN_USE: FailureVerdict = ['api_error', 'it is in use', 'Move or delete what uses it first.'];
const NO_METRICS: FailureVerdict = [
  'unsupported',
  'the cloud has no ISP metrics for this account',
  'See the present state of each line with `unifi fleet wan`.',
];
const STARTING: FailureVerdict = [
  'unavailable',
  'starting or unavailable',
  'Try again in a minute or two. If it persists, check that the application is running.',
];
const NO_PERMISSION: FailureVerdict = [
  'forbidden',
  'not permitted',
  'Give the account or key a role and scope that allow this.',
];

const CLASSIC_VERDICTS = new Map<string | null, FailureVerdict>([
  [
    'api.err.NoSiteContext',
    ['not_found', 'no such site, or no access to it', 'See the sites with `unifi site list`.'],
  ],
  ['api.err.NoPermission', NO_PERMISSION],
  ['api.err.UnknownDevice', ['not_found', 'no such device', 'See `unifi device list`.']],
  ['api.err.UnknownStation', ['not_found', 'no such client', 'See `unifi client list`.']],
  ['api.err.ObjectReferredBy', IN_USE],
  ['api.err.ResourceReferredBy', IN_USE],
  [
    'api.err.FirewallRuleIndexOutOfRange',
    [
      'api_error',
      'the rule index is out of range',
      'Controllers count from 2000 or from 20000. Give the other with --set rule_index=NUMBER.',
    ],
  ],
  [
    'api.firewall.zone-based-firewall-not-configured',
    [
      'unsupported',
      'the site has no firewall zones',
      'Upgrade it to the zone-based firewall in UniFi Network, under Settings. That needs a gateway.',
    ],
  ],
  ['api.err.IdInvalid', NOT_FOUND],
  ['api.err.NotFound', NOT_FOUND],
]);

const CARRIER_VERDICTS = new Map<string | null, FailureVerdict>([
  [
    'insufficient_scope',
    [
      'forbidden',
      'not permitted',
      'Carrier needs an ISP-type API key that has the scope for this operation.',
    ],
  ],
  [
    'organization_not_found',
    [
      'unsupported',
      "the key's organisation is not an ISP",
      'Use the ISP-type API key of a Carrier organisation.',
    ],
  ],
  [
    'gateway_already_linked',
    [
      'conflict',
      'another subscriber has that host',
      'Free it with `unifi carrier subscriber detach-host`.',
    ],
  ],
]);

export function needsLogin(answer: HttpAnswer): boolean {
  const { code } = vendorError(answer);
  return code === 'api.err.LoginRequired' || (answer.status === 401 && !CLASSIC_VERDICTS.has(code));
}

export function updateHint({ name, by }: Asked): string {
  return `Save a working ${by === 'login' ? 'login' : 'key'} with \`unifi controller update ${name}\`.`;
}

function judge(answer: HttpAnswer, asked: Asked): FailureVerdict {
  const { status } = answer;
  const { code } = vendorError(answer);
  const named = asked.what.includes(' /v1/carrier/') ? CARRIER_VERDICTS : CLASSIC_VERDICTS;
  const special = named.get(code) ?? judgeConnector(answer, asked);
  if (special) return special;
  if (needsLogin(answer)) {
    const credential = asked.by === 'login' ? 'login' : 'API key';
    return ['auth', `the ${credential} was refused`, updateHint(asked)];
  }
  if (status === 403) return NO_PERMISSION;
  if (status === 404) return asked.what.includes(' /v1/isp-metrics/') ? NO_METRICS : NOT_FOUND;
  if (status === 408) return ['timeout', 'the request timed out', 'Try again.'];
  if (status === 409) return ['conflict', 'in conflict', 'Read the current state first.'];
  if (status === 429) {
    const seconds = retryAfterSeconds(answer);
    const wait = seconds === undefined ? 'a minute' : `${Math.ceil(seconds) + 1} s`;
    return ['rate_limited', 'too many requests', `Try again in ${wait}.`];
  }
  if (status >= 300 && status < 400) {
    const hint = 'Redirects are not followed. If the controller has moved, save its new address.';
    return ['bad_response', `redirected to ${redirectTarget(answer)}`, hint];
  }
  if ([502, 503, 504].includes(status) || (isHtml(answer) && (status < 300 || status >= 500))) {
    return STARTING;
  }
  if (status >= 500)
    return ['api_error', 'it failed', 'Try again. If it persists, see its own log.'];
  if (status < 300 && answer.json === undefined) {
    return ['bad_response', 'the reply is not JSON', checkAddress(asked.name)];
  }
  return ['api_error', 'the request was refused', 'Check the values given.'];
}

const CONNECTOR_FIRMWARE = '5.0.3';
const FIRMWARE_HINT = `The cloud connector needs a console on UniFi OS ${CONNECTOR_FIRMWARE} or later. Update it, or add it as a local controller.`;

const CONSOLE_OFFLINE: FailureVerdict = [
  'console_offline',
  'the cloud cannot reach the console',
  "Check the console's power and internet connection. If it is online, the request took longer than the connector's 25 seconds.",
];
const NOT_LET_THROUGH: FailureVerdict = [
  'forbidden',
  'the cloud does not let this key through to the console',
  "Use the console owner's key or an organisation key, with write access for changes. Check too that the console's id is whole and that it runs this application.",
];
const NOT_RELAYED: FailureVerdict = [
  'unavailable',
  'the cloud could not relay the reply',
  'Try again in a minute or two. The connector passes no reply over 10 MB; for one that large, add the console as a local controller.',
];

/**
 * Classifies by the status and by the cloud's listing, not by the message. Its wording is
 * undocumented, and the cloud's envelope may hold an application's own error about an offline
 * device or firmware.
 */
function judgeConnector(
  { status, json }: HttpAnswer,
  { by, osVersion }: Asked,
): FailureVerdict | undefined {
  if (by !== 'connector') return undefined;
  const fromCloud = 'httpStatusCode' in object(json);
  if (fromCloud && status !== 401 && status !== 429 && predatesConnector(osVersion)) {
    return ['unsupported', `UniFi OS ${osVersion} is too old for the connector`, FIRMWARE_HINT];
  }
  if (status === 408) return CONSOLE_OFFLINE;
  if (!fromCloud) return undefined;
  if (status === 403) return NOT_LET_THROUGH;
  return [413, 500, 502].includes(status) ? NOT_RELAYED : undefined;
}

function predatesConnector(osVersion: string | null | undefined): boolean {
  if (!osVersion || parseVersion(osVersion) === null) return false;
  return compareVersions(osVersion, CONNECTOR_FIRMWARE) < 0;
}

export function consoleOffline(reply: Reply, asked: Asked): UnifiError | undefined {
  if (reply.status < 400) return undefined;
  const error = failure(parseReply(reply), asked);
  return error.code === 'console_offline' ? error : undefined;
}

export function connectorUnsupported(title: string): UnifiError {
  const message = `${title}: the Network application does not answer through the cloud connector.`;
  return new UnifiError('unsupported', message, { hint: FIRMWARE_HINT });
}

export function applicationAbsent(
  application: string,
  message: string,
  hint = 'Choose a UniFi OS console that runs it. If this one does, update the application.',
): UnifiError {
  return new UnifiError('unsupported', message, {
    hint,
    details: { absent_application: application },
  });
}

export const isAbsence = (error: unknown) =>
  error instanceof UnifiError && error.details?.absent_application !== undefined;

/** Without the query, which may hold a token. */
function redirectTarget({ headers }: HttpAnswer): string {
  return (text(headers.location) ?? 'nowhere').replace(/[?#].*/, '').slice(0, 200);
}

function checkAddress(name: string): string {
  return `Check that the address is the controller's: \`unifi doctor --controller ${name}\`.`;
}

export function failure(
  answer: HttpAnswer,
  asked: Asked,
  verdict = judge(answer, asked),
): UnifiError {
  const [code, meaning, hint] = verdict;
  const hide = (words: string) =>
    asked.secrets.reduce<string>(
      // Masking a very short secret would reveal it by context, and garble the rest of the message.
      (rest, secret) => (secret && secret.length > 3 ? rest.replaceAll(secret, '[secret]') : rest),
      words,
    );
  const quote = (words: string | null) => words && hide(words).replace(/\s+/g, ' ').slice(0, 300);
  const vendor = vendorError(answer);
  const said = quote(vendor.message ?? vendor.code);
  const evidence = `${asked.what} gave ${answer.status}${said ? `: ${said}` : ''}`;
  const body = object(answer.json);
  // A proxy can answer with a 5xx after the application has made the change.
  const mayBeMade = asked.unsafeToRepeat && answer.status >= 500;
  return new UnifiError(code, `${asked.title}: ${hide(meaning)} (${evidence}).`, {
    hint: mayBeMade ? READ_FIRST : hint,
    status: answer.status,
    details: {
      http_status: answer.status,
      vendor_code: quote(vendor.code),
      trace_id: quote(text(body.traceId) ?? text(body.requestId)),
    },
  });
}

export function starting(answer: HttpAnswer, asked: Asked): UnifiError {
  return failure(answer, asked, STARTING);
}

/** Well-formed JSON that is not what this API sends. */
export function badResponse(title: string, problem: string): UnifiError {
  return new UnifiError('bad_response', `${title}: ${problem}.`, {
    hint: "Try again. If it persists, check that the address is the controller's with `unifi doctor`.",
  });
}
