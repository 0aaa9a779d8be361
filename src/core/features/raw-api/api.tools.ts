// Any other request, to any controller, under the same rules as the connector's.
import * as z from 'zod';
import type { Fleet } from '../../fleet/fleet.ts';
import { consoleName, targetOfConsole, titleOf } from '../../fleet/model.ts';
import { notCovered } from '../../fleet/resolve.ts';
import type { ConsoleContext, SiteContext } from '../../tool/context.ts';
import type { JsonObject } from '../../util/values.ts';
import { sending } from '../../products/network/site.ts';
import { jsonObject } from '../../tool/inputs.ts';
import { onlyStep } from '../../tool/plan.ts';
import {
  asResult,
  authoriseRaw,
  rawQueryInput,
  rawReadInputs,
  readRaw,
} from '../../tool/raw-request.ts';
import { defineTool } from '../../tool/tool.ts';
import { checkRawPath, checkRawReadPath } from '../../unifi/raw-path.ts';
import { hasCode, UnifiError } from '../../util/errors.ts';

const APPLICATIONS = ['network', 'protect', 'innerspace'] as const;

const SITE = '{site}';

const common = {
  module: 'api',
  tags: ['raw', 'request', 'curl', 'endpoint', 'undocumented', 'classic'],
  target: 'console' as const,
  perSite: ({ path }: JsonObject) => typeof path === 'string' && /(?<!\$)\{site\}/.test(path),
};

const pathInput = z
  .string()
  .describe(
    "A path of Network's, such as api/s/{site}/stat/health, or any application's, such as proxy/protect/integration/v1/cameras",
  );

/** Strips the prefix that a browser shows, since each kind of connection adds its own. */
function addressOf(given: string) {
  const whole = checkRawPath(given);
  const named = APPLICATIONS.find((name) => whole.startsWith(`/proxy/${name}/`));
  const path = named ? whole.slice(`/proxy/${named}`.length) : whole;
  return { application: named ?? 'network', path };
}

/** The address, with `{site}` as the API in question spells it. */
function addressAt(given: string, context: ConsoleContext & Partial<SiteContext>, fleet: Fleet) {
  const { site, console } = context;
  if (!site) return addressOf(given);
  // Nothing keeps the rest of the path, or the body, to that one site.
  if (!fleet.coversConsole(console)) throw notCovered(targetOfConsole(console));
  const id = /(^|\/)integration\//.test(given) ? site.uuid : site.shortName;
  if (id !== null) return addressOf(given.replaceAll(SITE, id));
  throw new UnifiError('unsupported', `${titleOf(context)} has no id in the official API.`, {
    hint: 'Use the classic path, as in api/s/{site}/stat/health.',
  });
}

/** For checking a path before its site is known. */
const anySite = (path: string) => addressOf(path.replaceAll(SITE, 'default'));

/** The vendor's reference writes its paths without the `integration` that they are served under. */
const hintingAtPrefix = (path: string) => (error: unknown) => {
  if (!hasCode(error, 'not_found') || !path.startsWith('/v1/')) throw error;
  const hint = `The official API is under integration/. Put that before ${path.slice(1)}.`;
  throw new UnifiError(error.code, error.message, {
    hint,
    status: error.status,
    details: error.details,
  });
};

const reader = defineTool({
  ...common,
  name: 'api_get',
  tier: 'read',
  description:
    'Read any API path of a controller, with its saved credentials. The reply comes as it is, one page at a time; a bare list becomes {count, data}. Downloads, and paths such as vouchers and settings whose secrets cannot be redacted, need the admin role.',
  input: { path: pathInput, ...rawReadInputs },
  check: (input) => void checkRawReadPath(anySite(input.path).path),
  async run(input, context) {
    const { application, path } = addressAt(input.path, context, await context.fleet());
    return readRaw(application, { ...input, path }, context).catch(hintingAtPrefix(path));
  },
});

const writer = (method: 'POST' | 'PUT' | 'PATCH' | 'DELETE') =>
  defineTool({
    ...common,
    name: `api_${method.toLowerCase()}`,
    tier: 'destructive',
    description: `Send a ${method} to any API path of a controller, with its saved credentials. It is sent as given and is not read back, so prefer a tool made for the change.`,
    input: {
      path: pathInput,
      params: rawQueryInput,
      ...(method !== 'DELETE' && { body: jsonObject('The JSON body').optional() }),
    },
    check: ({ path }) => void anySite(path),
    async plan(input, context) {
      const { application, path } = addressAt(input.path, context, await context.fleet());
      authoriseRaw(application, path, context);
      const name = consoleName(context.console) ?? context.controller.name;
      // With {site}, the summary is the same everywhere, so that a rollout's plan groups the sites.
      const where = 'site' in context ? input.path : `${application} on ${titleOf(context)}`;
      const summary = `Send a raw ${method} to ${where}`;
      const request = { method, path, query: input.params, body: input.body };
      return { steps: [sending(summary, name, request, { application })], preview: { raw: true } };
    },
    undo: 'What a raw request changed is not known.',
    async apply(plan, { api }) {
      const { application, request } = onlyStep(plan).data;
      return api.raw(application).request(request).then(asResult, hintingAtPrefix(request.path));
    },
  });

export const apiTools = [
  reader,
  ...(['POST', 'PUT', 'PATCH', 'DELETE'] as const).map((method) => writer(method)),
];
