import { json, Refusal, type Reply } from '../../server/messages.ts';
import type { Call } from '../../server/router.ts';
import type { Site } from '../../state/types.ts';
import type { ConsoleApi, ConsoleContext } from '../context.ts';

const MESSAGES: Record<number, string> = {
  400: 'api.err.Invalid',
  401: 'api.err.LoginRequired',
  403: 'api.err.NoPermission',
  404: 'api.err.NotFound',
  405: 'api.err.NotFound',
  429: 'api.err.TooManyRequests',
};

/** A field that fails the controller's validator, which names it and its pattern. */
export class InvalidField extends Refusal {
  readonly validationError: { field: string; pattern: string };

  constructor(field: string, pattern: string) {
    super(400, `${field} is not valid`, 'api.err.InvalidPayload');
    this.validationError = { field, pattern };
  }
}

/** A refusal's `code` is the envelope's `msg`, such as `api.err.UnknownDevice`. */
export const classic: ConsoleApi = {
  application: 'network',
  base: '/api',
  access: 'classic',
  error: (refusal) => {
    const { status, code } = refusal;
    const data =
      refusal instanceof InvalidField ? [{ validationError: refusal.validationError }] : [];
    const msg = code ?? MESSAGES[status] ?? 'api.err.ServerError';
    return json({ meta: { rc: 'error', msg }, data }, status);
  },
};

export const classicV2: ConsoleApi = {
  application: 'network',
  base: '/v2/api',
  access: 'classic',
  error: ({ status, code, message }) => json({ errorCode: status, code, message }, status),
};

export const rows = (data: unknown[]): Reply => json({ meta: { rc: 'ok' }, data });

/** The site that a route's `{site}` names. */
export function classicSite({ console, param }: Call & ConsoleContext): Site {
  const wanted = param('site');
  const site = console.sites.find(({ shortName }) => shortName === wanted);
  if (!site) throw new Refusal(401, 'No such site', 'api.err.NoSiteContext');
  return site;
}
