// Raw requests to a console's applications, relayed by the cloud.
import * as z from 'zod';
import { consoleName } from '../../fleet/model.ts';
import { jsonObject } from '../../pipeline/inputs.ts';
import { onlyStep } from '../../pipeline/plan.ts';
import { defineTool, listOf } from '../../pipeline/tool.ts';
import type { ApiRequest, Query } from '../../unifi/api.ts';
import { checkRawPath, checkRawReadPath, holdsUnnamedSecrets } from '../../unifi/raw-path.ts';
import { isObject, type JsonObject } from '../../values.ts';
import { consoleInput } from './console-input.ts';

const TITLES = { network: 'Network', protect: 'Protect' };
const APPLICATIONS = ['network', 'protect'] as const;
const PREVIEW_KEYS = {
  POST: 'would_post_to',
  PUT: 'would_put_to',
  PATCH: 'would_patch_to',
  DELETE: 'would_delete',
};

type Relayed = keyof typeof TITLES;

const common = {
  module: 'connector',
  tags: ['raw', 'proxy', 'passthrough', 'api', 'request', 'remote', 'cloud'],
  target: 'console' as const,
  cloudOnly: true,
};

const address = {
  console_id: consoleInput,
  path: z.string().describe('Below /proxy/APPLICATION, such as integration/v1/sites'),
};

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const queryValue = z
  .union([scalar.transform(String), z.array(scalar.transform(String))])
  .nullable();

const params = jsonObject('The query, as names and values').transform((given, context) => {
  const query: Query = {};
  for (const [name, value] of Object.entries(given)) {
    const parsed = queryValue.safeParse(value);
    if (parsed.success) query[name] = parsed.data ?? undefined;
    else context.addIssue(`${name} must be text, a number, true, false or a list of those`);
  }
  return query;
});

function asResult(reply: unknown): JsonObject {
  if (Array.isArray(reply)) return listOf(reply);
  if (isObject(reply)) return reply;
  return reply === null ? {} : { value: reply };
}

const reader = (application: Relayed) =>
  defineTool({
    ...common,
    name: `connector_${application}_get`,
    tier: 'read',
    description: `Read any ${TITLES[application]} API path of a console, through the cloud. The reply comes as it is, one page at a time; a bare list becomes {count, data}. Downloads, and paths such as vouchers and settings whose secrets cannot be redacted, need the admin role.`,
    input: {
      ...address,
      params: params.optional(),
      download: z.boolean().optional().describe('Return the reply as a file, such as an image'),
    },
    check: ({ path }) => void checkRawReadPath(path),
    async run(input, { api, reveal, deliver }) {
      const request = { path: checkRawReadPath(input.path), query: input.params };
      if (input.download || holdsUnnamedSecrets(request.path)) {
        await reveal(`the raw reply of ${request.path}`);
      }
      if (!input.download) return asResult(await api.raw(application).request(request));
      const { contentType, body } = await api.raw(application).download(request);
      return deliver({ contentType: contentType ?? 'application/octet-stream', body });
    },
  });

const writer = (application: Relayed, method: keyof typeof PREVIEW_KEYS) =>
  defineTool({
    ...common,
    name: `connector_${application}_${method.toLowerCase()}`,
    tier: 'destructive',
    description: `Send a ${method} to any ${TITLES[application]} API path of a console, through the cloud. It is sent as given and is not read back, so prefer a tool made for the change.`,
    input: {
      ...address,
      ...(method !== 'DELETE' && { body: jsonObject('The JSON body').optional() }),
    },
    check: ({ path }) => void checkRawPath(path),
    plan({ path: given, body }, { console }) {
      const path = checkRawPath(given);
      const endpoint = `connector/consoles/${console.id}/proxy/${application}${path}`;
      const name = consoleName(console) ?? console.id;
      const data: ApiRequest = { method, path, body };
      const step = {
        summary: `Send a raw ${method} to ${TITLES[application]} on ${name}`,
        target: { name },
        request: { method, path: `/v1/${endpoint}`, body },
        data,
      };
      const preview = { [PREVIEW_KEYS[method]]: endpoint };
      return {
        steps: [step],
        preview: method === 'DELETE' ? preview : { ...preview, body: body ?? null },
      };
    },
    apply: async (plan, { api }) =>
      asResult(await api.raw(application).request(onlyStep(plan).data)),
  });

export const connectorTools = APPLICATIONS.flatMap((application) => [
  reader(application),
  ...(['POST', 'PUT', 'PATCH', 'DELETE'] as const).map((method) => writer(application, method)),
]);
